// Eight coefficients are exactly `bits` bytes. The swizzles that move between the two forms are
// worked out from `bits`, so one loop serves every width.
#include "mldsa/poly.h"
#include "vector/signed.h"

#define MAX_BITS 20
#define NONE 0x80 // a swizzle index that gives zero
#define EIGHT_NONES NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE

// Turns a coefficient into what is stored, and back: top - a is ~a + top + 1.
typedef struct {
  vec flip, offset;
} mirror;

VEC_INLINE mirror mirror_for(int32_t top) {
  const int32_t flip = top == 0 ? 0 : -1;
  return (mirror){vec_constant32(flip), vec_constant32(top - flip)};
}

VEC_INLINE vec mirrored(vec a, mirror m) { return vec_add32(vec_xor(a, m.flip), m.offset); }

// Closes the gap between the two numbers of each 64-bit lane.
VEC_INLINE vec join_pairs(vec a, int bits, vec low_half) {
  return vec_or(vec_and(a, low_half), vec_shift_left64(vec_shift_right64(a, 32), bits));
}

// A block holds four numbers of an even width, and so whole bytes. Each is one wide coefficient or
// two narrow ones.
OUT_OF_LINE void dsa_pack(uint8_t *bytes, const dsa_poly *p, int bits, int32_t top) {
  // From its start, this keeps the low word. From 16 - n, it moves the high word to byte n.
  static const uint8_t windows[32] = {0, 1, 2,  3,  4,  5,  6,  NONE, EIGHT_NONES,
                                      8, 9, 10, 11, 12, 13, 14, NONE, EIGHT_NONES};
  static const uint32_t low_halves[4] = {UINT32_MAX, 0, UINT32_MAX, 0};
  const bool narrow = bits <= MLDSA_D;
  const int width = narrow ? 2 * bits : bits, per_block = narrow ? 8 : 4, block_bytes = width >> 1;
  const vec low_word = vec_constant(windows), high_word = vec_constant(windows + 16 - (width >> 2));
  const vec low_half = vec_constant(low_halves);
  const mirror m = mirror_for(top);

  // Each store runs past its block, and the next one covers the excess.
  uint8_t packed[DSA_POLY_BYTES(MAX_BITS) + 16], *next = packed;
  ROLLED for (int i = 0; i < MLDSA_N; i += per_block * VEC_BLOCKS) {
    vec numbers = mirrored(vec_load_blocks(p->coefficients + i, 4 * per_block), m);
    if (narrow) {
      vec more = mirrored(vec_load_blocks(p->coefficients + i + 4, 4 * per_block), m);
      vec even = join_pairs(vec_zip_low64(numbers, more), bits, low_half);
      vec odd = join_pairs(vec_zip_high64(numbers, more), bits, low_half);
      numbers = vec_or(even, vec_shift_left64(odd, 32));
    }
    vec words = join_pairs(numbers, width, low_half);
    // The high word may start in the middle of a byte.
    vec second = vec_shift_left64(words, 2 * width & 7);
    vec_store_blocks(next, block_bytes,
                     vec_or(vec_swizzle(words, low_word), vec_swizzle(second, high_word)));
    next += block_bytes * VEC_BLOCKS;
  }
  memcpy(bytes, packed, DSA_POLY_BYTES(bits));
  secret_wipe(packed, DSA_POLY_BYTES(bits) + 16);
}

// A coefficient that starts at bit s of a byte lies within the four bytes from there. Lanes cannot
// shift by different amounts, so those are multiplied by 2^(7 - s) and shifted by 7.
OUT_OF_LINE void dsa_unpack(dsa_poly *p, const uint8_t *bytes, int bits, int32_t top) {
  static const int32_t lane_numbers[4] = {0, 1, 2, 3};
  static const uint8_t falling_powers[16] = {128, 64, 32, 16, 8, 4, 2, 1};
  const vec mask = vec_constant32((1 << bits) - 1);
  const mirror m = mirror_for(top);

  // Each pass takes the first or the last four of every eight, in one half of the polynomial. A
  // load takes 16 bytes. To stay inside the input, those of the first half begin with their four
  // coefficients and those of the second half end with them.
  ROLLED for (int pass = 0; pass < 4; pass++) {
    const int four = pass & 1, half = pass >> 1;
    const int lead = half * (16 - ((bits + 1) >> 1));
    const vec first_bit = vec_add32(vec_mul32(vec_constant(lane_numbers), vec_splat32(bits)),
                                    vec_splat32(8 * lead + 4 * (bits & four)));
    const vec s = vec_or(vec_and(first_bit, vec_splat32(7)), vec_splat32(NONE * 0x01010100u));
    const vec weight = vec_swizzle(vec_constant(falling_powers), s);
    // An index past 15 picks some byte or none, and the mask drops it.
    const vec window =
        vec_add32(vec_mul32(vec_shift_right32(first_bit, 3), vec_splat32(0x01010101)),
                  vec_splat32(0x03020100));

    const uint8_t *from = bytes + (16 * half * bits + four * (bits >> 1) - lead);
    int32_t *to = p->coefficients + MLDSA_N / 2 * half + 4 * four;
    ROLLED for (int eight = 0; eight < 16; eight += VEC_BLOCKS) {
      vec spread = vec_swizzle_runs(vec_load_blocks(from + eight * bits, bits), window);
      vec stored = vec_and(vec_shift_right32(vec_mul32(spread, weight), 7), mask);
      vec_store_blocks(to + 8 * eight, 32, mirrored(stored, m));
    }
  }
}
