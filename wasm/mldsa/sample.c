// Rejection samplers: uniform polynomials for the matrix, and short ones for the secret key.
#include "mldsa/poly.h"
#include "vector/signed.h"

// For each set of accepted lanes, the swizzle that brings those lanes to the front.
#define LANE(n) (0x03020100 + 0x04040404 * (n))
static const uint32_t gathers[16][4] = {
    {0},
    {LANE(0)},
    {LANE(1)},
    {LANE(0), LANE(1)},
    {LANE(2)},
    {LANE(0), LANE(2)},
    {LANE(1), LANE(2)},
    {LANE(0), LANE(1), LANE(2)},
    {LANE(3)},
    {LANE(0), LANE(3)},
    {LANE(1), LANE(3)},
    {LANE(0), LANE(1), LANE(3)},
    {LANE(2), LANE(3)},
    {LANE(0), LANE(2), LANE(3)},
    {LANE(1), LANE(2), LANE(3)},
    {LANE(0), LANE(1), LANE(2), LANE(3)},
};

// Puts the candidates that are below the limit after the `count` that p has. Returns the new count,
// which may pass MLDSA_N.
VEC_INLINE uint32_t accept(dsa_poly *p, uint32_t count, vec candidates, vec limit) {
  uint32_t accepted = vec_sign_bits32(vec_sub32(candidates, limit));
  // Which candidates are refused says nothing of the values of the others.
  secret_declassify(&accepted, sizeof accepted);
  const ptrdiff_t first = VEC_BLOCKS == 1 ? accepted : accepted & 15, second = accepted >> 4;
  const vec kept =
      vec_swizzle_runs(candidates, vec_load_blocks(gathers[first], (second - first) * 16));
  const ptrdiff_t stride = 4 * __builtin_popcount((uint32_t)first);
  const uint32_t end = count + (uint32_t)__builtin_popcount(accepted);

  if (__builtin_expect(count <= MLDSA_N - VEC32_LANES, 1)) {
    vec_store_blocks(p->coefficients + count, stride, kept);
  } else {
    // A whole vector would run into the next polynomial, so this works on a copy of the last one.
    int32_t roomy[2 * VEC32_LANES], *last = p->coefficients + MLDSA_N - VEC32_LANES;
    vec_store(roomy, vec_load(last));
    vec_store_blocks(roomy + (count - (MLDSA_N - VEC32_LANES)), stride, kept);
    vec_store(last, vec_load(roomy));
    secret_wipe(roomy, sizeof roomy);
  }
  return end;
}

// Twelve bytes hold a block of four 23-bit candidates.
uint32_t dsa_sample_uniform(void *output, uint32_t wanted, const uint8_t block[HASH_READER_BYTES]) {
  dsa_poly *p = output;
  static const uint8_t triples[16] = {0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12};
  const vec spread = vec_constant(triples);
  const vec mask = vec_constant32((1 << 23) - 1), q = vec_constant32(MLDSA_Q);

  uint32_t count = MLDSA_N - wanted;
  ROLLED for (int at = 0; at < SHAKE128_RATE; at += 12 * VEC_BLOCKS) {
    vec candidates = vec_and(vec_swizzle_runs(vec_load_blocks(block + at, 12), spread), mask);
    // Only one candidate in a thousand is refused.
    const bool all_pass = vec_sign_bits32(vec_sub32(candidates, q)) == (1 << VEC32_LANES) - 1;
    if (__builtin_expect(all_pass && count < MLDSA_N - VEC32_LANES, 1)) {
      vec_store(p->coefficients + count, candidates);
      count += VEC32_LANES;
    } else if ((count = accept(p, count, candidates, q)) >= MLDSA_N) {
      return 0;
    }
  }
  return MLDSA_N - count;
}

// CoeffFromHalfByte (Algorithm 15) of half bytes that were accepted: eta - b mod (2·eta + 1). The
// quotient is b · 13 / 64 for eta 2, and zero for eta 4.
static void centre(dsa_poly *p, int32_t eta) {
  const vec etas = vec_constant32(eta), five = vec_constant32(5);
  const vec ratio = vec_constant32(eta == 2 ? 13 : 0);
  ROLLED for (int i = 0; i < MLDSA_N; i += VEC32_LANES) {
    vec b = vec_load(p->coefficients + i);
    vec whole = vec_mul16(vec_shift_right16(vec_mul16(b, ratio), 6), five);
    vec_store(p->coefficients + i, vec_add32(vec_sub32(etas, b), whole));
  }
}

// Two bytes hold a block of four candidates, low halves first. Multiplying in 16-bit lanes drops
// all that is above a candidate.
OUT_OF_LINE static uint32_t sample_within(dsa_poly *p, uint32_t wanted, const uint8_t *block,
                                          int32_t eta) {
  static const uint8_t twice[16] = {0, 1, 2, 3, 0, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4};
  static const int32_t weights[4] = {1 << 12, 1 << 8, 1 << 12, 1 << 8};
  const vec spread = vec_constant(twice), to_top = vec_constant(weights);
  const vec limit = vec_constant32(eta == 2 ? 15 : 9);

  uint32_t count = MLDSA_N - wanted;
  ROLLED for (int at = 0; at < SHAKE256_RATE; at += 2 * VEC_BLOCKS) {
    vec pairs = vec_swizzle_runs(vec_load_blocks(block + at, 2), spread);
    vec candidates = vec_shift_right16(vec_mul16(pairs, to_top), 12);
    if ((count = accept(p, count, candidates, limit)) >= MLDSA_N) {
      centre(p, eta);
      return 0;
    }
  }
  return MLDSA_N - count;
}

uint32_t dsa_sample_within_2(void *output, uint32_t wanted,
                             const uint8_t block[HASH_READER_BYTES]) {
  return sample_within(output, wanted, block, 2);
}

uint32_t dsa_sample_within_4(void *output, uint32_t wanted,
                             const uint8_t block[HASH_READER_BYTES]) {
  return sample_within(output, wanted, block, 4);
}
