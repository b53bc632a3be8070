// The plain C back end of vector.h, and the definition of each operation. A number in a name is
// the width of a lane in bits. Sums and products wrap.
#ifndef CONCLAVE_VECTOR_PORTABLE_H
#define CONCLAVE_VECTOR_PORTABLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define VEC_BLOCKS 1
#define VEC64_LANES 1

typedef union {
  uint8_t u8[16];
  int16_t i16[8];
  uint16_t u16[8];
  uint32_t u32[4];
  uint64_t u64[2];
} vec;

typedef uint64_t vec64;

// Returns the vector whose lane i, seen as `view`, is `value`.
#define RETURN_LANES(view, value)                                                                  \
  vec result = {0};                                                                                \
  for (size_t i = 0; i < sizeof result / sizeof result.view[0]; i++) {                             \
    result.view[i] = (value);                                                                      \
  }                                                                                                \
  return result

// To the left, by 1 to 63 bits.
VEC_INLINE vec64 vec64_rotate(vec64 a, int bits) { return a << bits | a >> (64 - bits); }

// No load or store needs alignment.
VEC_INLINE vec vec_load(const void *from) {
  vec a;
  memcpy(&a, from, sizeof a);
  return a;
}

VEC_INLINE void vec_store(void *to, vec a) { memcpy(to, &a, sizeof a); }

// Each further block lies `stride` bytes after the one before.
VEC_INLINE vec vec_load_blocks(const void *from, ptrdiff_t stride) {
  (void)stride;
  return vec_load(from);
}

// Where blocks overlap, the later one wins.
VEC_INLINE void vec_store_blocks(void *to, ptrdiff_t stride, vec a) {
  (void)stride;
  vec_store(to, a);
}

// Of words that lie `stride` words apart, block i takes words i and i + 1.
VEC_INLINE vec vec_load_words(const uint64_t *from, ptrdiff_t stride) {
  const uint64_t words[2] = {from[0], from[stride]};
  return vec_load(words);
}

// These three make constants. They can be slow, so call them outside loops.
VEC_INLINE vec vec_splat16(int16_t value) { RETURN_LANES(i16, value); }

VEC_INLINE vec vec_splat_pair16(int16_t even, int16_t odd) {
  RETURN_LANES(i16, i & 1 ? odd : even);
}

// The same 16 bytes in every block.
VEC_INLINE vec vec_constant(const void *block) { return vec_load(block); }

VEC_INLINE vec vec_and(vec a, vec b) { RETURN_LANES(u16, a.u16[i] & b.u16[i]); }

VEC_INLINE vec vec_or(vec a, vec b) { RETURN_LANES(u16, a.u16[i] | b.u16[i]); }

VEC_INLINE vec vec_add16(vec a, vec b) { RETURN_LANES(u16, a.u16[i] + b.u16[i]); }

VEC_INLINE vec vec_sub16(vec a, vec b) { RETURN_LANES(u16, a.u16[i] - b.u16[i]); }

VEC_INLINE vec vec_mul16(vec a, vec b) { RETURN_LANES(u16, (uint32_t)a.u16[i] * b.u16[i]); }

// a·b / 2^15, rounded half up. Back ends differ if both are -2^15.
VEC_INLINE vec vec_mul_q15(vec a, vec b) {
  RETURN_LANES(u16, (a.i16[i] * b.i16[i] + (1 << 14)) >> 15);
}

// All ones where a > b, as signed numbers.
VEC_INLINE vec vec_greater16(vec a, vec b) { RETURN_LANES(u16, (b.i16[i] - a.i16[i]) >> 16); }

// All shifts fill with zeros.
VEC_INLINE vec vec_shift_right16(vec a, int bits) { RETURN_LANES(u16, a.u16[i] >> bits); }

// Bit 16·b + i is the sign of lane i of block b, and the other bits are zero.
VEC_INLINE uint32_t vec_sign_bits16(vec a) {
  uint32_t bits = 0;
  for (int i = 0; i < 8; i++) {
    bits |= (uint32_t)(a.u16[i] >> 15) << i;
  }
  return bits;
}

// Each 32-bit lane is the sum of the signed products of its two 16-bit halves.
VEC_INLINE vec vec_dot16(vec a, vec b) {
  RETURN_LANES(u32, (uint32_t)(a.i16[2 * i] * b.i16[2 * i]) +
                        (uint32_t)(a.i16[2 * i + 1] * b.i16[2 * i + 1]));
}

VEC_INLINE vec vec_add32(vec a, vec b) { RETURN_LANES(u32, a.u32[i] + b.u32[i]); }

VEC_INLINE vec vec_swap_halves32(vec a) { RETURN_LANES(u16, a.u16[i ^ 1]); }

// The high half of each lane of a, then that of b.
VEC_INLINE vec vec_high_halves32(vec a, vec b) {
  RETURN_LANES(u16, i & 1 ? b.u32[i / 2] >> 16 : a.u32[i / 2] >> 16);
}

VEC_INLINE vec vec_shift_left64(vec a, int bits) { RETURN_LANES(u64, a.u64[i] << bits); }

VEC_INLINE vec vec_shift_right64(vec a, int bits) { RETURN_LANES(u64, a.u64[i] >> bits); }

// Picks bytes within a block. An index from 128 up gives zero, and back ends differ from 16 to
// 127. In this back end indices must be public, because they address memory. The others shuffle
// within a register, so code that only they compile may use secret ones.
VEC_INLINE vec vec_swizzle(vec a, vec indices) {
  RETURN_LANES(u8, a.u8[indices.u8[i] & 15] & ((indices.u8[i] >> 7) - 1));
}

// A zip alternates the lanes of a and b, from the low or the high half of each block.
VEC_INLINE vec vec_zip_low8(vec a, vec b) { RETURN_LANES(u16, a.u8[i] | b.u8[i] << 8); }

VEC_INLINE vec vec_zip_high8(vec a, vec b) { RETURN_LANES(u16, a.u8[8 + i] | b.u8[8 + i] << 8); }

VEC_INLINE vec vec_zip_low32(vec a, vec b) {
  RETURN_LANES(u16, (i & 2 ? b : a).u16[i / 4 * 2 + i % 2]);
}

VEC_INLINE vec vec_zip_high32(vec a, vec b) {
  RETURN_LANES(u16, (i & 2 ? b : a).u16[4 + i / 4 * 2 + i % 2]);
}

VEC_INLINE vec vec_zip_low64(vec a, vec b) { RETURN_LANES(u16, (i & 4 ? b : a).u16[i % 4]); }

VEC_INLINE vec vec_zip_high64(vec a, vec b) { RETURN_LANES(u16, (i & 4 ? b : a).u16[4 + i % 4]); }

#undef RETURN_LANES

#endif
