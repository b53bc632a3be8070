// Streamlined NTRU Prime Core. The public key is h = g/(3f), the secret key is f ‖ 1/g modulo 3,
// and a short input r encrypts to h·r, rounded.
#include "common/secret.h"
#include "research/aes/aes.h"
#include "research/ntru-prime/core.h"
#include "research/ntru-prime/hash.h"

// About one g in 2^30 has no inverse. The specification draws afresh. Here all randomness is the
// seed, so the next draw is expanded from the hash of the last.
static void draw_invertible(const prime_ring *ring, prime_poly *g, prime_poly *inverse,
                            const uint8_t *random) {
  uint32_t redrawn[POW2_MAX_PADDED];
  uint8_t key[PRIME_HASH_BYTES];
  for (;; random = (const uint8_t *)redrawn) {
    prime_sample_small(ring, g, random);
    *inverse = *g;
    const uint32_t failed = prime_invert_mod_3(ring, inverse);
    // This tells only of a draw that is thrown away.
    secret_declassify(&failed, sizeof failed);
    if (!failed) {
      break;
    }
    prime_hash(key, PRIME_REDRAW, random, (size_t)PRIME_RANDOM_BYTES(ring->p), NULL, 0);
    aes_counter_stream(redrawn, ring->p, key);
  }
  secret_wipe(redrawn, sizeof redrawn);
  secret_wipe(key, sizeof key);
}

static void keygen(const prime_set *set, uint8_t *public_key, uint8_t *secret_key,
                   const uint8_t *seed) {
  const prime_ring *ring = &set->ring;
  struct {
    prime_poly g, h;
  } work;
  draw_invertible(ring, &work.g, &work.h, seed);
  prime_encode_small(ring, secret_key + PRIME_SMALL_BYTES(ring->p), &work.h);

  prime_sample_short(ring, &work.h, seed + PRIME_RANDOM_BYTES(ring->p));
  prime_encode_small(ring, secret_key, &work.h);
  prime_add_multiple(ring, &work.h, 2, &work.h);
  prime_invert(ring, &work.h);
  prime_multiply(ring, &work.h, &work.h, &work.g);
  prime_encode(ring, public_key, &work.h, 1);
  secret_wipe(&work, sizeof work);
}

static void decode_public(const prime_set *set, prime_poly key[2], const uint8_t *bytes) {
  prime_decode(&set->ring, &key[0], bytes, 1);
  key[1] = (prime_poly){0};
}

static void draw_input(const prime_set *set, uint8_t *input, const uint8_t *coins) {
  prime_poly r;
  prime_sample_short(&set->ring, &r, coins);
  prime_encode_small(&set->ring, input, &r);
  secret_wipe(&r, sizeof r);
}

static void encrypt(const prime_set *set, uint8_t *cipher_text, const uint8_t *input,
                    const prime_poly key[2]) {
  const prime_ring *ring = &set->ring;
  prime_poly c;
  prime_decode_small(ring, &c, input);
  prime_multiply(ring, &c, &key[0], &c);
  prime_round(ring, &c);
  prime_encode(ring, cipher_text, &c, 3);
  secret_wipe(&c, sizeof c);
}

// An r that is not short becomes 1 + x + … + x^(weight - 1).
static void force_short(const prime_ring *ring, prime_poly *r) {
  const int p = ring->p, weight = ring->weight;
  int16_t found = 0;
  for (int i = 0; i < p; i++) {
    found = (int16_t)(found + (r->at[i] & 1));
  }
  const int16_t wrong = (int16_t)secret_mask_if_nonzero((uint32_t)(found - weight));
  for (int i = 0; i < p; i++) {
    r->at[i] ^= wrong & (r->at[i] ^ (i < weight));
  }
}

// 3f·c is g·r plus 3f times the error of rounding, with no wrap modulo q. So modulo 3 it is g·r.
static void decrypt(const prime_set *set, uint8_t *input, const uint8_t *cipher_text,
                    const uint8_t *secret_key) {
  const prime_ring *ring = &set->ring;
  struct {
    prime_poly r, key;
  } work;
  prime_decode(ring, &work.r, cipher_text, 3);
  prime_decode_small(ring, &work.key, secret_key);
  prime_multiply(ring, &work.r, &work.r, &work.key);
  prime_add_multiple(ring, &work.r, 2, &work.r);
  prime_reduce_mod_3(ring, &work.r);

  prime_decode_small(ring, &work.key, secret_key + PRIME_SMALL_BYTES(ring->p));
  prime_multiply_mod_3(ring, &work.r, &work.r, &work.key);
  force_short(ring, &work.r);
  prime_encode_small(ring, input, &work.r);
  secret_wipe(&work, sizeof work);
}

const prime_core prime_streamlined = {
    .keygen = keygen,
    .decode_public = decode_public,
    .draw_input = draw_input,
    .encrypt = encrypt,
    .decrypt = decrypt,
    .hashes_input = true,
};
