// NTRU LPRime Expand. The public key is the seed of G and A = Round(a·G), and the secret key is the
// short a. An input of 256 bits decides a short b, and encrypts to Round(b·G) and the top of b·A
// with (q - 1)/2 added for each bit that is set.
#include "common/secret.h"
#include "research/aes/aes.h"
#include "research/ntru-prime/core.h"
#include "research/ntru-prime/hash.h"
#include "research/pow2/pack.h"

#define INPUT_BITS (8 * LPRIME_INPUT_BYTES)
#define TOP_BITS 4

#define EACH_INPUT_VECTOR(i) for (int i = 0; i < INPUT_BITS; i += VEC16_LANES)

enum { GENERATOR, PUBLIC_PRODUCT };

typedef void sampler(const prime_ring *ring, prime_poly *a, const void *random);

OUT_OF_LINE static void expand(const prime_ring *ring, prime_poly *a, sampler *sample,
                               const uint8_t seed[LPRIME_SEED_BYTES]) {
  uint32_t random[POW2_MAX_PADDED];
  aes_counter_stream(random, ring->p, seed);
  sample(ring, a, random);
  secret_wipe(random, sizeof random);
}

static void encode_rounded_product(const prime_ring *ring, uint8_t *bytes, prime_poly *product,
                                   const prime_poly *generator, const prime_poly *secret) {
  prime_multiply(ring, product, generator, secret);
  prime_round(ring, product);
  prime_encode(ring, bytes, product, 3);
}

static void keygen(const prime_set *set, uint8_t *public_key, uint8_t *secret_key,
                   const uint8_t *seed) {
  const prime_ring *ring = &set->ring;
  struct {
    prime_poly a, product;
  } work;
  memcpy(public_key, seed, LPRIME_SEED_BYTES);
  expand(ring, &work.product, prime_sample_uniform, seed);
  prime_sample_short(ring, &work.a, seed + LPRIME_SEED_BYTES);
  prime_encode_small(ring, secret_key, &work.a);
  encode_rounded_product(ring, public_key + LPRIME_SEED_BYTES, &work.product, &work.product,
                         &work.a);
  secret_wipe(&work, sizeof work);
}

static void decode_public(const prime_set *set, prime_poly key[2], const uint8_t *bytes) {
  expand(&set->ring, &key[GENERATOR], prime_sample_uniform, bytes);
  prime_decode(&set->ring, &key[PUBLIC_PRODUCT], bytes + LPRIME_SEED_BYTES, 3);
}

static void draw_input(const prime_set *set, uint8_t *input, const uint8_t *coins) {
  (void)set;
  memcpy(input, coins, LPRIME_INPUT_BYTES);
}

static void encrypt(const prime_set *set, uint8_t *cipher_text, const uint8_t *input,
                    const prime_poly key[2]) {
  const prime_ring *ring = &set->ring;
  struct {
    prime_poly b, product, bits;
    uint8_t seed[PRIME_HASH_BYTES];
  } work = {0};
  prime_hash(work.seed, PRIME_SHORT, input, LPRIME_INPUT_BYTES, NULL, 0);
  expand(ring, &work.b, prime_sample_short, work.seed);
  encode_rounded_product(ring, cipher_text, &work.product, &key[GENERATOR], &work.b);

  prime_multiply(ring, &work.product, &key[PUBLIC_PRODUCT], &work.b);
  pow2_unpack(work.bits.at, input, INPUT_BITS, 1);
  prime_add_multiple(ring, &work.product, ring->q >> 1, &work.bits);
  // The specification's Top.
  const vec offset = vec_splat16(set->tau[0]), scale = vec_splat16(set->tau[1]);
  EACH_INPUT_VECTOR(i) {
    int16_t *at = work.product.at + i;
    vec_store(at, vec_mul_q15(vec_add16(vec_load(at), offset), scale));
  }
  pow2_pack(cipher_text + set->rounded_bytes, work.product.at, INPUT_BITS, TOP_BITS);
  secret_wipe(&work, sizeof work);
}

// A bit is the sign of Right(T) - a·B + 4·weight + 1, where Right(T) is τ3·T - τ2.
static void decrypt(const prime_set *set, uint8_t *input, const uint8_t *cipher_text,
                    const uint8_t *secret_key) {
  const prime_ring *ring = &set->ring;
  struct {
    prime_poly a, product, difference;
  } work = {0};
  prime_decode(ring, &work.product, cipher_text, 3);
  prime_decode_small(ring, &work.a, secret_key);
  prime_multiply(ring, &work.product, &work.product, &work.a);

  int16_t *at = work.difference.at;
  const vec offset = vec_splat16((int16_t)(4 * ring->weight + 1 - set->tau[2]));
  const vec scale = vec_splat16(set->tau[3]);
  pow2_unpack(at, cipher_text + set->rounded_bytes, INPUT_BITS, TOP_BITS);
  EACH_INPUT_VECTOR(i) { vec_store(at + i, vec_add16(vec_mul16(vec_load(at + i), scale), offset)); }
  prime_add_multiple(ring, &work.difference, -1, &work.product);
  EACH_INPUT_VECTOR(i) { vec_store(at + i, vec_shift_right16(vec_load(at + i), 15)); }
  pow2_pack(input, at, INPUT_BITS, 1);
  secret_wipe(&work, sizeof work);
}

const prime_core prime_lprime = {
    .keygen = keygen,
    .decode_public = decode_public,
    .draw_input = draw_input,
    .encrypt = encrypt,
    .decrypt = decrypt,
    .hashes_input = false,
};
