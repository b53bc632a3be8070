// A block of eight coefficients is exactly `bits` bytes. The swizzles that move between the two
// forms are worked out from `bits`, so one loop serves every width.
#include "common/secret.h"
#include "mlkem/poly.h"
#include "vector/vector.h"

#define NONE 0x80 // a swizzle index that gives zero
#define NINE_NONES NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE

OUT_OF_LINE void poly_pack_loosely(uint8_t *bytes, const poly *p, int bits) {
  // From its start, this keeps the low word. From 16 - n, it moves the high word to byte n.
  static const uint8_t windows[32] = {0, 1, 2,  3,  4,  5,  6,  NINE_NONES,
                                      8, 9, 10, 11, 12, 13, 14, NINE_NONES};
  static const uint32_t low_halves[4] = {UINT32_MAX, 0, UINT32_MAX, 0};
  const vec low_word = vec_constant(windows);
  const vec high_word = vec_constant(windows + 16 - (bits >> 1));
  const vec low_half = vec_constant(low_halves);
  const vec weights = vec_splat_pair16(1, (int16_t)(1 << bits));

  // Each store runs past its block, and the next one covers the excess.
  ROLLED for (int block = 0; block < MLKEM_N / 8; block += VEC_BLOCKS, bytes += VEC_BLOCKS * bits) {
    vec twos = vec_dot16(vec_load(p->coefficients + 8 * block), weights);
    vec fours =
        vec_or(vec_and(twos, low_half), vec_shift_left64(vec_shift_right64(twos, 32), 2 * bits));
    // With an odd width, the second four start in the middle of a byte.
    vec second = bits & 1 ? vec_shift_left64(fours, 4) : fours;
    vec eight = vec_or(vec_swizzle(fours, low_word), vec_swizzle(second, high_word));
    vec_store_blocks(bytes, bits, eight);
  }
}

OUT_OF_LINE void poly_pack(uint8_t *bytes, const poly *p, int bits) {
  uint8_t packed[POLY_BYTES(12) + POLY_PACK_EXCESS];
  poly_pack_loosely(packed, p, bits);
  memcpy(bytes, packed, POLY_BYTES(bits));
  secret_wipe(packed, sizeof packed);
}

// A coefficient that starts at bit s of byte b is (byte b >> s) | (the next two bytes << (8 - s)).
// Lanes cannot shift by different amounts, so both parts are multiplied by 2^(8 - s).
OUT_OF_LINE void poly_unpack(poly *p, const uint8_t *bytes, int bits) {
  static const int16_t lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  static const uint8_t falling_powers[16] = {128, 64, 32, 16, 8, 4, 2, 1};
  const vec no_high_byte = vec_splat16((int16_t)(NONE << 8));
  const vec mask = vec_splat16((int16_t)((1 << bits) - 1));
  const vec first_bit = vec_mul16(vec_constant(lane_numbers), vec_splat16((int16_t)bits));
  const vec s = vec_or(vec_and(first_bit, vec_splat16(7)), no_high_byte);
  const vec half_weight = vec_swizzle(vec_constant(falling_powers), s);
  const vec weight = vec_add16(half_weight, half_weight);

  // A load takes 16 bytes. To stay inside the input, those of the first half begin with their
  // block and those of the second half end with it.
  ROLLED for (int half = 0; half < 2; half++) {
    const int lead = half * (16 - bits);
    const vec b = vec_add16(vec_shift_right16(first_bit, 3), vec_splat16((int16_t)lead));
    const vec first_byte = vec_or(b, no_high_byte);
    const vec next_bytes = vec_add16(vec_mul16(b, vec_splat16(0x0101)), vec_splat16(0x0201));

    ROLLED for (int block = 16 * half; block < 16 * half + 16; block += VEC_BLOCKS) {
      vec packed = vec_load_blocks(bytes + (block * bits - lead), bits);
      vec low = vec_shift_right16(vec_mul16(vec_swizzle(packed, first_byte), weight), 8);
      vec high = vec_mul16(vec_swizzle(packed, next_bytes), weight);
      vec_store(p->coefficients + 8 * block, vec_and(vec_or(low, high), mask));
    }
  }
}
