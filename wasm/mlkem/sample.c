// Uniform polynomials for the matrix, which is public, and binomial ones for secrets and noise.
#include "mlkem/poly.h"
#include "vector/vector.h"

// A step takes three words of the state. They hold two blocks of eight 12-bit candidates.
#define STEP_WORDS 3
#define STEP_VECTORS (2 / VEC_BLOCKS)

// For each set of accepted lanes, the swizzle that gathers them at the start of their block.
static _Alignas(16) uint16_t gathers[256][8];

__attribute__((constructor)) static void build_gathers(void) {
  ROLLED for (int set = 0; set < 256; set++) {
    int count = 0;
    ROLLED for (int lane = 0; lane < 8; lane++) {
      gathers[set][count] = (uint16_t)(0x0100 + 0x0202 * lane);
      count += set >> lane & 1;
    }
  }
}

// Every candidate is taken, since a branch on their count would be mispredicted. Those that are not
// needed land just beyond the polynomial, where the old values are then put back.
uint32_t poly_sample_uniform(void *output, uint32_t wanted, const uint64_t *state) {
  // The second block starts in the middle of a word.
  static const uint8_t byte_pairs[2][16] = {
      {0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11},
      {4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11, 12, 13, 14, 14, 15}};
  const uint8_t (*volatile in_memory)[16] = byte_pairs; // or V8 rebuilds them in the loop
  const vec to_top = vec_splat_pair16(16, 1), q = vec_splat16(MLKEM_Q);
  int16_t *end = ((poly *)output)->coefficients + MLKEM_N, *out = end - wanted;
  vec spread[STEP_VECTORS], beyond[STEP_VECTORS];
  IN_REGISTERS for (int i = 0; i < STEP_VECTORS; i++) {
    spread[i] = vec_load(in_memory + i);
    beyond[i] = vec_load(end + i * VEC16_LANES);
  }

  ROLLED for (int word = 0; word < SHAKE128_RATE / 8; word += STEP_WORDS) {
    IN_REGISTERS for (int i = 0; i < STEP_VECTORS; i++) {
      vec words = vec_load_words(state + (word + i) * KECCAK_LANES, KECCAK_LANES);
      vec candidates = vec_shift_right16(vec_mul16(vec_swizzle(words, spread[i]), to_top), 4);
      uint32_t accepted = vec_sign_bits16(vec_sub16(candidates, q));

      ptrdiff_t first = VEC_BLOCKS == 1 ? accepted : accepted & 0xff, second = accepted >> 16;
      vec gather = vec_load_blocks(gathers[first], (second - first) * 16);
      vec_store_blocks(out, 2 * __builtin_popcount((uint32_t)first),
                       vec_swizzle(candidates, gather));
      out += __builtin_popcount(accepted);
    }
    out = out < end ? out : end;
  }

  IN_REGISTERS for (int i = 0; i < STEP_VECTORS; i++) {
    vec_store(end + i * VEC16_LANES, beyond[i]);
  }
  return (uint32_t)(end - out);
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
