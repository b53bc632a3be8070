// The parameter sets of the KEMs in Bindel, Buchmann and Rieß, "Comparing apples with apples:
// performance analysis of lattice-based authenticated key exchange protocols".
#ifndef CONCLAVE_LATTICE_SETS_H
#define CONCLAVE_LATTICE_SETS_H

#include "research/ring/ring.h"
#include "research/ring/sample.h"

#define LATTICE_MAX_N 1024
#define LATTICE_SEED_BYTES STREAM_SEED_BYTES
#define LATTICE_HASH_BYTES 32
#define NEWHOPE_Q 12289

// These numbers go into every stream and hash, and src/research/lattice/kems.ts repeats them.
typedef enum {
  DXL_76,
  DXL_150,
  BCNS_91,
  BCNS_180,
  LPR_100,
  LPR_192,
  NEWHOPE_106,
  NEWHOPE_229,
  NEWHOPE_CCA_106,
  NEWHOPE_CCA_229,
  LATTICE_SET_COUNT,
} lattice_set_id;

typedef enum { SCHEME_DXL, SCHEME_BCNS, SCHEME_LPR, SCHEME_NEWHOPE } lattice_scheme;

typedef struct {
  lattice_set_id id;
  lattice_scheme scheme;
  // If so, each public key ends in the seed of an `a` of its own, and the one here is unused.
  bool has_own_a;
  ring ring;
  ring_element a;
} lattice_set;

// What a stream or a hash is for.
typedef enum {
  FOR_A,
  FOR_KEYGEN,
  FOR_ENCAPSULATION,
  FOR_DECAPSULATION,
  FOR_KEY,
  FOR_REJECTION,
  FOR_PUBLIC_KEY,
  FOR_COINS,
  FOR_MASK,
} lattice_purpose;

static inline uint32_t lattice_label(const lattice_set *set, lattice_purpose purpose) {
  return (uint32_t)set->id << 8 | purpose;
}

// What both sides agree on, before it is hashed.
static inline size_t lattice_key_bytes(const lattice_set *set) {
  return set->ring.n / (set->scheme == SCHEME_NEWHOPE ? 32 : 8);
}

// An encapsulation draws a uniform bit for each key bit, or for BCNS two.
static inline size_t lattice_coin_words(const lattice_set *set) {
  return lattice_key_bytes(set) / (set->scheme == SCHEME_BCNS ? 4 : 8);
}

// Builds the set's tables at the first call, which must not race with another.
const lattice_set *lattice_open(lattice_set_id id);

// Binomial for NewHope, and otherwise Gaussian with σ = 3.19. No magnitude is above 41.
void lattice_noise(const lattice_set *set, ring_integers *noise, random_stream *stream);

// A uniform element, from a public seed.
void lattice_expand_a(const lattice_set *set, ring_element *a, const uint8_t *seed);

// SHA3-256 of a prefix, the label, a head of LATTICE_HASH_BYTES unless it is null, and a tail.
// Each label has its own fixed lengths.
void lattice_hash(const lattice_set *set, uint8_t *digest, lattice_purpose purpose,
                  const uint8_t *head, const uint8_t *tail, size_t tail_length);

#endif
