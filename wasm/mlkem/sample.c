// Uniform polynomials for the matrix, which is public, and binomial ones for secrets and noise.
#include "mlkem/poly.h"
#include "vector/vector.h"

// Twelve bytes hold a block of eight 12-bit candidates.
#define CANDIDATE_BYTES 12

// For each set of accepted lanes, the byte offsets of those lanes, first to last. The spare entry
// is there because a load takes two.
static uint64_t accepted_offsets[256 + 1];

__attribute__((constructor)) static void build_offsets(void) {
  ROLLED for (int set = 0; set < 256; set++) {
    ROLLED for (int lane = 7; lane >= 0; lane--) {
      if (set >> lane & 1) {
        accepted_offsets[set] = accepted_offsets[set] << 8 | (uint64_t)(2 * lane);
      }
    }
  }
}

typedef struct {
  const uint8_t *next;
  const uint8_t *end;
} byte_range;

// Appends candidates below q at out[count] until the input ends or the count reaches `limit`, and
// returns the count. It writes whole vectors, so out needs limit - 1 + VEC16_LANES places.
VEC_INLINE uint32_t accept(int16_t *out, uint32_t count, uint32_t limit, byte_range *input) {
  static const uint8_t byte_pairs[16] = {0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11};
  const vec spread = vec_constant(byte_pairs);
  const vec to_top = vec_splat_pair16(16, 1);
  const vec q = vec_splat16(MLKEM_Q);
  const vec second_byte = vec_splat16(0x0100);

  for (; input->next < input->end && count < limit; input->next += CANDIDATE_BYTES * VEC_BLOCKS) {
    vec pairs = vec_swizzle(vec_load_blocks(input->next, CANDIDATE_BYTES), spread);
    vec candidates = vec_shift_right16(vec_mul16(pairs, to_top), 4);
    uint32_t accepted = vec_sign_bits16(vec_sub16(candidates, q));

    ptrdiff_t first = VEC_BLOCKS == 1 ? accepted : accepted & 0xff, second = accepted >> 16;
    vec offsets = vec_load_blocks(&accepted_offsets[first], (second - first) * 8);
    vec indices = vec_or(vec_zip_low8(offsets, offsets), second_byte);
    vec_store_blocks(out + count, 2 * __builtin_popcount((uint32_t)first),
                     vec_swizzle(candidates, indices));
    count += (uint32_t)__builtin_popcount(accepted);
  }
  return count;
}

uint32_t poly_sample_uniform(void *output, uint32_t wanted,
                             const uint8_t block[HASH_READER_BYTES]) {
  const uint32_t last_vector = MLKEM_N - VEC16_LANES;
  int16_t *coefficients = ((poly *)output)->coefficients;
  byte_range input = {block, block + SHAKE128_RATE};

  uint32_t count = accept(coefficients, MLKEM_N - wanted, last_vector, &input);
  if (count >= last_vector) {
    // The last vector is filled where there is room to overshoot.
    int16_t roomy[2 * VEC16_LANES];
    vec_store(roomy, vec_load(coefficients + last_vector));
    count = last_vector + accept(roomy, count - last_vector, VEC16_LANES, &input);
    vec_store(coefficients + last_vector, vec_load(roomy));
  }
  return count < MLKEM_N ? MLKEM_N - count : 0;
}

// Each half byte gives a coefficient, so all the bit counting is done before widening.
static void sample_noise_2(poly *p, const uint8_t *bytes) {
  const vec even_bits = vec_splat16(0x5555);
  const vec even_pairs = vec_splat16(0x3333);
  const vec even_nibbles = vec_splat16(0x0f0f);
  const vec bias = vec_splat16(3);
  const vec zero = vec_splat16(0);
  const ptrdiff_t stride = 32 * sizeof(int16_t);

  ROLLED for (int i = 0; i < POLY_BYTES(4); i += VEC_BYTES) {
    vec bits = vec_load(bytes + i);
    vec sums = vec_add16(vec_and(bits, even_bits), vec_and(vec_shift_right16(bits, 1), even_bits));
    // With 3 added to each half byte, none borrows from its neighbour.
    vec biased = vec_sub16(vec_add16(vec_and(sums, even_pairs), even_pairs),
                           vec_and(vec_shift_right16(sums, 2), even_pairs));
    vec even = vec_and(biased, even_nibbles);
    vec odd = vec_and(vec_shift_right16(biased, 4), even_nibbles);
    vec low = vec_zip_low8(even, odd), high = vec_zip_high8(even, odd);

    int16_t *out = p->coefficients + 2 * i;
    vec_store_blocks(out, stride, vec_sub16(vec_zip_low8(low, zero), bias));
    vec_store_blocks(out + 8, stride, vec_sub16(vec_zip_high8(low, zero), bias));
    vec_store_blocks(out + 16, stride, vec_sub16(vec_zip_low8(high, zero), bias));
    vec_store_blocks(out + 24, stride, vec_sub16(vec_zip_high8(high, zero), bias));
  }
}

static void sample_noise_3(poly *p, const uint8_t *bytes) {
  const vec every_third = vec_splat16(0x09);
  const vec low_three = vec_splat16(0x07);

  poly_unpack(p, bytes, 6);
  ROLLED for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    vec bits = vec_load(p->coefficients + i);
    vec sums = vec_and(bits, every_third);
    sums = vec_add16(sums, vec_and(vec_shift_right16(bits, 1), every_third));
    sums = vec_add16(sums, vec_and(vec_shift_right16(bits, 2), every_third));
    vec_store(p->coefficients + i, vec_sub16(vec_and(sums, low_three), vec_shift_right16(sums, 3)));
  }
}

OUT_OF_LINE void poly_sample_noise(poly *p, const uint8_t *bytes, int eta) {
  if (eta == 2) {
    sample_noise_2(p, bytes);
  } else {
    sample_noise_3(p, bytes);
  }
}
