// The WebAssembly SIMD128 back end of vector.h.
#ifndef CONCLAVE_VECTOR_SIMD128_H
#define CONCLAVE_VECTOR_SIMD128_H

#include <stddef.h>
#include <stdint.h>
#include <wasm_simd128.h>

#define VEC_BLOCKS 1
#define VEC64_LANES 2

typedef v128_t vec;
typedef uint64_t vec64 __attribute__((vector_size(16), may_alias));

VEC_INLINE vec64 vec64_rotate(vec64 a, int bits) { return a << bits | a >> (64 - bits); }

VEC_INLINE vec vec_load(const void *from) { return wasm_v128_load(from); }

VEC_INLINE void vec_store(void *to, vec a) { wasm_v128_store(to, a); }

VEC_INLINE vec vec_load_blocks(const void *from, ptrdiff_t stride) {
  (void)stride;
  return vec_load(from);
}

VEC_INLINE void vec_store_blocks(void *to, ptrdiff_t stride, vec a) {
  (void)stride;
  vec_store(to, a);
}

VEC_INLINE vec vec_load_words(const uint64_t *from, ptrdiff_t stride) {
  return wasm_v128_load64_lane(from + stride, wasm_v128_load64_zero(from), 1);
}

// V8 rebuilds a vector constant from integer registers at each use, even in a loop. A value that
// came from memory stays in its register.
VEC_INLINE vec vec_splat16(int16_t value) {
  volatile int16_t in_memory = value;
  return wasm_i16x8_splat(in_memory);
}

VEC_INLINE vec vec_splat_pair16(int16_t even, int16_t odd) {
  volatile uint32_t in_memory = (uint16_t)even | (uint32_t)(uint16_t)odd << 16;
  return wasm_u32x4_splat(in_memory);
}

VEC_INLINE vec vec_constant(const void *block) {
  const void *volatile in_memory = block;
  return vec_load(in_memory);
}

VEC_INLINE vec vec_and(vec a, vec b) { return wasm_v128_and(a, b); }

VEC_INLINE vec vec_or(vec a, vec b) { return wasm_v128_or(a, b); }

VEC_INLINE vec vec_add16(vec a, vec b) { return wasm_i16x8_add(a, b); }

VEC_INLINE vec vec_sub16(vec a, vec b) { return wasm_i16x8_sub(a, b); }

VEC_INLINE vec vec_mul16(vec a, vec b) { return wasm_i16x8_mul(a, b); }

VEC_INLINE vec vec_mul_q15(vec a, vec b) { return wasm_i16x8_q15mulr_sat(a, b); }

VEC_INLINE vec vec_greater16(vec a, vec b) { return wasm_i16x8_gt(a, b); }

VEC_INLINE vec vec_shift_right16(vec a, int bits) { return wasm_u16x8_shr(a, (uint32_t)bits); }

VEC_INLINE uint32_t vec_sign_bits16(vec a) { return wasm_i16x8_bitmask(a); }

VEC_INLINE vec vec_dot16(vec a, vec b) { return wasm_i32x4_dot_i16x8(a, b); }

VEC_INLINE vec vec_add32(vec a, vec b) { return wasm_i32x4_add(a, b); }

VEC_INLINE vec vec_swap_halves32(vec a) { return wasm_i16x8_shuffle(a, a, 1, 0, 3, 2, 5, 4, 7, 6); }

VEC_INLINE vec vec_high_halves32(vec a, vec b) {
  return wasm_i16x8_shuffle(wasm_u32x4_shr(a, 16), b, 0, 9, 2, 11, 4, 13, 6, 15);
}

VEC_INLINE vec vec_shift_left64(vec a, int bits) { return wasm_i64x2_shl(a, (uint32_t)bits); }

VEC_INLINE vec vec_shift_right64(vec a, int bits) { return wasm_u64x2_shr(a, (uint32_t)bits); }

VEC_INLINE vec vec_swizzle(vec a, vec indices) { return wasm_i8x16_swizzle(a, indices); }

VEC_INLINE vec vec_zip_low8(vec a, vec b) {
  return wasm_i8x16_shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

VEC_INLINE vec vec_zip_high8(vec a, vec b) {
  return wasm_i8x16_shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

VEC_INLINE vec vec_zip_low32(vec a, vec b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }

VEC_INLINE vec vec_zip_high32(vec a, vec b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }

VEC_INLINE vec vec_zip_low64(vec a, vec b) { return wasm_i64x2_shuffle(a, b, 0, 2); }

VEC_INLINE vec vec_zip_high64(vec a, vec b) { return wasm_i64x2_shuffle(a, b, 1, 3); }

#endif
