// The deterministic encryption inside an NTRU Prime KEM, of which there are two kinds.
#ifndef CONCLAVE_NTRU_PRIME_CORE_H
#define CONCLAVE_NTRU_PRIME_CORE_H

#include <stdbool.h>

#include "research/ntru-prime/poly.h"

#define LPRIME_SEED_BYTES 32
#define LPRIME_INPUT_BYTES 32
#define LPRIME_TOP_BYTES 128

typedef struct prime_set prime_set;

// A decoded key is two polynomials at most, and one that a core has no use for stays zero. An input
// is what is encrypted, in its encoding.
typedef struct {
  void (*keygen)(const prime_set *set, uint8_t *public_key, uint8_t *secret_key,
                 const uint8_t *seed);
  void (*decode_public)(const prime_set *set, prime_poly key[2], const uint8_t *bytes);
  void (*draw_input)(const prime_set *set, uint8_t *input, const uint8_t *coins);
  void (*encrypt)(const prime_set *set, uint8_t *cipher_text, const uint8_t *input,
                  const prime_poly key[2]);
  void (*decrypt)(const prime_set *set, uint8_t *input, const uint8_t *cipher_text,
                  const uint8_t *secret_key);
  // Whether an input is hashed before it goes into the confirmation and the session key.
  bool hashes_input;
} prime_core;

struct prime_set {
  const prime_core *core;
  prime_ring ring;
  // Of the core's own secret key, an input and a rounded polynomial.
  int secret_bytes, input_bytes, rounded_bytes;
  // LPRime's τ0 to τ3, which take a coefficient to its top four bits and back.
  int16_t tau[4];
};

extern const prime_core prime_streamlined;
extern const prime_core prime_lprime;

#endif
