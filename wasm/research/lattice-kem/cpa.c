#include "research/lattice-kem/cpa.h"

#include "research/lattice-kem/d4.h"
#include "research/lattice-kem/lpr.h"
#include "research/ring/pack.h"
#include "research/ring/reconcile.h"

#define SEED_WORDS (LATTICE_SEED_BYTES / 8)

// All that one operation holds.
typedef struct {
  ring_factor secret;
  ring_element element, term;
  ring_integers integers;
  struct {
    random_stream stream;
    uint64_t coins[LATTICE_MAX_N / 32];
    uint8_t key[LATTICE_MAX_N / 8];
  } small;
} workspace;

// Only the parts that this ring reaches.
static void wipe_workspace(const ring *r, workspace *w) {
  const size_t residue_bytes = sizeof(uint32_t) * r->prime_count * r->n;
  secret_wipe(&w->secret, residue_bytes);
  secret_wipe(&w->element, r->is_split ? residue_bytes : sizeof(int64_t) * r->n);
  secret_wipe(&w->term, r->is_split ? residue_bytes : sizeof(int64_t) * r->n);
  secret_wipe(&w->integers, sizeof(int64_t) * r->n);
  secret_wipe(&w->small, sizeof w->small);
}

kem_lengths cpa_lengths(const lattice_set *set) {
  const uint32_t n = set->ring.n, element = (uint32_t)ring_packed_bytes(&set->ring);
  const uint32_t hint[] = {[SCHEME_DXL] = n / 8,
                           [SCHEME_BCNS] = n / 8,
                           [SCHEME_LPR] = element,
                           [SCHEME_NEWHOPE] = n / 4};
  return (kem_lengths){.public_key = element + (set->has_own_a ? LATTICE_SEED_BYTES : 0),
                       .secret_key = n + LATTICE_SEED_BYTES,
                       .cipher_text = element + hint[set->scheme],
                       .shared_secret = LATTICE_HASH_BYTES,
                       .seed = LATTICE_SEED_BYTES,
                       .coins = LATTICE_SEED_BYTES};
}

// DXL's errors are even, so that they leave parities alone.
static void draw_error(const lattice_set *set, workspace *w) {
  lattice_noise(set, &w->integers, &w->small.stream);
  if (set->scheme == SCHEME_DXL) {
    for (int64_t *at = w->integers.at, *end = at + set->ring.n; at < end; at += VEC64_LANES) {
      vec64_store(at, vec64_load(at) << 1);
    }
  }
}

static void draw_secret(const lattice_set *set, workspace *w) {
  lattice_noise(set, &w->integers, &w->small.stream);
  ring_factor_from(&set->ring, &w->secret, &w->integers);
}

// Packs sum + the integers. It overwrites the sum and the term.
static void pack_sum(const ring *r, uint8_t *bytes, ring_element *sum, workspace *w) {
  ring_element_from(r, &w->term, &w->integers);
  ring_add(r, sum, sum, &w->term);
  ring_pack(r, bytes, sum);
}

// Packs a·secret + a fresh error.
OUT_OF_LINE static void pack_sample(const lattice_set *set, uint8_t *bytes,
                                    const uint8_t *public_key, workspace *w) {
  const ring *r = &set->ring;
  if (set->has_own_a) {
    lattice_expand_a(set, &w->element, public_key + ring_packed_bytes(r));
  }
  ring_multiply(r, &w->element, set->has_own_a ? &w->element : &set->a, &w->secret);
  draw_error(set, w);
  pack_sum(r, bytes, &w->element, w);
}

// Leaves the coefficients of element + a fresh error in the integers. Adding the error last saves
// its transform.
OUT_OF_LINE static void add_error_to_coefficients(const lattice_set *set, workspace *w) {
  const ring *r = &set->ring;
  const vec64 q = vec64_splat(r->q);
  ring_coefficients(r, &w->term.coefficients, &w->element);
  draw_error(set, w);
  for (size_t i = 0, n = r->n; i < n; i += VEC64_LANES) {
    vec64 sum = vec64_load(w->term.coefficients.at + i) + q + vec64_load(w->integers.at + i);
    vec64_store(w->integers.at + i, vec64_reduce_once(vec64_reduce_once(sum, q), q));
  }
  secret_wipe(&w->term, sizeof(int64_t) * r->n);
}

static void draw_seed(uint8_t *seed, workspace *w) {
  stream_read(&w->small.stream, w->small.coins, SEED_WORDS);
  memcpy(seed, w->small.coins, LATTICE_SEED_BYTES);
}

OUT_OF_LINE void cpa_keygen(const lattice_set *set, uint8_t *public_key, uint8_t *secret_key,
                            const uint8_t *seed) {
  const ring *r = &set->ring;
  const size_t element_bytes = ring_packed_bytes(r);
  workspace w;
  stream_init(&w.small.stream, seed, lattice_label(set, FOR_KEYGEN));
  draw_seed(secret_key + r->n, &w);
  if (set->has_own_a) {
    draw_seed(public_key + element_bytes, &w);
    secret_declassify(public_key + element_bytes, LATTICE_SEED_BYTES); // part of the public key
  }
  draw_secret(set, &w);
  for (size_t i = 0, n = r->n; i < n; i++) {
    secret_key[i] = (uint8_t)w.integers.at[i];
  }
  pack_sample(set, public_key, public_key, &w);
  secret_declassify(public_key, element_bytes); // a Ring-LWE sample
  wipe_workspace(r, &w);
}

// From p·r in the element to the key bits and the second part of the cipher text.
static void send_key(const lattice_set *set, uint8_t *hint, workspace *w) {
  const ring *r = &set->ring;
  int64_t *v = w->integers.at;
  uint64_t *coins = w->small.coins;
  uint8_t *key = w->small.key;
  if (set->scheme == SCHEME_LPR) {
    draw_error(set, w);
  } else {
    add_error_to_coefficients(set, w);
  }
  stream_read(&w->small.stream, coins, lattice_coin_words(set));
  switch (set->scheme) {
  case SCHEME_DXL:
    parity_hint(hint, v, r->n, r->q, coins);
    parity_key(key, hint, v, r->n, r->q);
    break;
  case SCHEME_BCNS:
    peikert_hint(key, hint, v, r->n, r->q, coins);
    break;
  case SCHEME_LPR:
    memcpy(key, coins, lattice_key_bytes(set));
    lpr_encode(v, r->n, r->q, coins);
    pack_sum(r, hint, &w->element, w);
    break;
  case SCHEME_NEWHOPE:
    d4_hint(hint, v, r->n, r->q, coins);
    d4_key(key, hint, v, r->n, r->q);
    break;
  }
}

OUT_OF_LINE bool cpa_encapsulate(const lattice_set *set, uint8_t *cipher_text,
                                 uint8_t *shared_secret, const uint8_t *public_key,
                                 const uint8_t *coins) {
  const ring *r = &set->ring;
  workspace w;
  if (!ring_unpack(r, &w.element, public_key)) {
    return false;
  }
  stream_init(&w.small.stream, coins, lattice_label(set, FOR_ENCAPSULATION));
  draw_secret(set, &w);
  ring_multiply(r, &w.element, &w.element, &w.secret);
  send_key(set, cipher_text + ring_packed_bytes(r), &w);
  pack_sample(set, cipher_text, public_key, &w);
  lattice_hash(set, shared_secret, FOR_KEY, NULL, w.small.key, lattice_key_bytes(set));
  wipe_workspace(r, &w);
  return true;
}

// From u·s in the element, and for LPR v in the term, to the key bits.
static void receive_key(const lattice_set *set, const uint8_t *hint, const uint8_t *z,
                        workspace *w) {
  const ring *r = &set->ring;
  const int64_t *v = w->integers.at;
  switch (set->scheme) {
  case SCHEME_DXL:
    stream_init(&w->small.stream, z, lattice_label(set, FOR_DECAPSULATION));
    add_error_to_coefficients(set, w);
    parity_key(w->small.key, hint, v, r->n, r->q);
    break;
  case SCHEME_BCNS:
    ring_coefficients(r, &w->integers, &w->element);
    peikert_key(w->small.key, hint, v, r->n, r->q);
    break;
  case SCHEME_LPR:
    ring_subtract(r, &w->element, &w->term, &w->element);
    ring_coefficients(r, &w->integers, &w->element);
    lpr_decode(w->small.key, v, r->n, r->q);
    break;
  case SCHEME_NEWHOPE:
    ring_coefficients(r, &w->integers, &w->element);
    d4_key(w->small.key, hint, v, r->n, r->q);
    break;
  }
}

OUT_OF_LINE bool cpa_decapsulate(const lattice_set *set, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const uint8_t *secret_key) {
  const ring *r = &set->ring;
  const uint8_t *hint = cipher_text + ring_packed_bytes(r);
  workspace w;
  if (!ring_unpack(r, &w.element, cipher_text) ||
      (set->scheme == SCHEME_LPR && !ring_unpack(r, &w.term, hint))) {
    return false;
  }
  for (size_t i = 0, n = r->n; i < n; i++) {
    w.integers.at[i] = (secret_key[i] ^ 0x80) - 0x80; // as a signed byte
  }
  ring_factor_from(r, &w.secret, &w.integers);
  ring_multiply(r, &w.element, &w.element, &w.secret);
  receive_key(set, hint, secret_key + r->n, &w);
  lattice_hash(set, shared_secret, FOR_KEY, NULL, w.small.key, lattice_key_bytes(set));
  wipe_workspace(r, &w);
  return true;
}

void cpa_reject(const lattice_set *set, uint8_t *shared_secret, const uint8_t *cipher_text,
                size_t length, const uint8_t *secret_key) {
  lattice_hash(set, shared_secret, FOR_REJECTION, secret_key + set->ring.n, cipher_text, length);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  cpa_keygen(self->parameters, public_key, secret_key, seed);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  if (!cpa_encapsulate(self->parameters, cipher_text, shared_secret, public_key, coins)) {
    return KEM_BAD_PUBLIC_KEY;
  }
  secret_declassify(cipher_text, self->lengths.cipher_text); // it is sent
  return KEM_OK;
}

// As with every KEM here, a bad cipher text gives an unrelated secret and no error.
static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  if (!cpa_decapsulate(self->parameters, shared_secret, cipher_text, secret_key)) {
    cpa_reject(self->parameters, shared_secret, cipher_text, self->lengths.cipher_text, secret_key);
  }
  return KEM_OK;
}

kem cpa_kem(const lattice_set *set) {
  return (kem){.lengths = cpa_lengths(set),
               .parameters = set,
               .keygen = keygen,
               .encapsulate = encapsulate,
               .decapsulate = decapsulate};
}
