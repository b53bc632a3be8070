// The operations on signed 32-bit lanes, and on their 64-bit products, that a kernel can add to
// words.h. The portable versions, last, define what each means.
#ifndef CONCLAVE_VECTOR_SIGNED_H
#define CONCLAVE_VECTOR_SIGNED_H

#include "vector/words.h"

// One 64-bit number for each 32-bit lane of a `vec`, in an order that suits the back end.
typedef struct {
  vec64 parts[VEC32_LANES / VEC64_LANES];
} vec_wide;

#if VEC64_LANES == 2 // SIMD128

// Through memory, for the reason that vec_splat16 gives.
VEC_INLINE vec vec_constant32(int32_t value) {
  volatile int32_t in_memory = value;
  return wasm_i32x4_splat(in_memory);
}

VEC_INLINE vec vec_xor(vec a, vec b) { return wasm_v128_xor(a, b); }

VEC_INLINE vec vec_greater32(vec a, vec b) { return wasm_i32x4_gt(a, b); }

VEC_INLINE vec vec_swizzle_runs(vec a, vec indices) { return vec_swizzle(a, indices); }

VEC_INLINE uint32_t vec_sign_bits32(vec a) { return wasm_i32x4_bitmask(a); }

VEC_INLINE vec_wide vec_mul_wide(vec a, vec b) {
  // LLVM would widen a constant outside the loop, and then use i64x2.mul, which x86 emulates.
  __asm__ volatile("" : "+r"(b));
  return (vec_wide){
      {(vec64)wasm_i64x2_extmul_low_i32x4(a, b), (vec64)wasm_i64x2_extmul_high_i32x4(a, b)}};
}

VEC_INLINE vec vec_wide_low(vec_wide a) {
  return wasm_i32x4_shuffle((vec)a.parts[0], (vec)a.parts[1], 0, 2, 4, 6);
}

VEC_INLINE vec vec_wide_high(vec_wide a) {
  return wasm_i32x4_shuffle((vec)a.parts[0], (vec)a.parts[1], 1, 3, 5, 7);
}

#elif VEC64_LANES == 4 // AVX2

VEC_INLINE vec vec_constant32(int32_t value) {
  vec a = _mm256_set1_epi32(value);
  __asm__("" : "+x"(a));
  return a;
}

VEC_INLINE vec vec_xor(vec a, vec b) { return _mm256_xor_si256(a, b); }

VEC_INLINE vec vec_greater32(vec a, vec b) { return _mm256_cmpgt_epi32(a, b); }

VEC_INLINE vec vec_swizzle_runs(vec a, vec indices) { return vec_swizzle(a, indices); }

VEC_INLINE uint32_t vec_sign_bits32(vec a) { return (uint32_t)_mm256_movemask_ps((__m256)a); }

// The even lanes, then the odd ones.
VEC_INLINE vec_wide vec_mul_wide(vec a, vec b) {
  vec odd = _mm256_mul_epi32(_mm256_shuffle_epi32(a, 0xf5), _mm256_shuffle_epi32(b, 0xf5));
  return (vec_wide){{(vec64)_mm256_mul_epi32(a, b), (vec64)odd}};
}

VEC_INLINE vec vec_wide_low(vec_wide a) {
  return _mm256_blend_epi32((vec)a.parts[0], _mm256_shuffle_epi32((vec)a.parts[1], 0xa0), 0xaa);
}

VEC_INLINE vec vec_wide_high(vec_wide a) {
  return _mm256_blend_epi32(_mm256_shuffle_epi32((vec)a.parts[0], 0xf5), (vec)a.parts[1], 0xaa);
}

#else

// As vec_splat32, for use in a loop. Call it outside the loop.
VEC_INLINE vec vec_constant32(int32_t value) { return vec_splat32((uint32_t)value); }

VEC_INLINE vec vec_xor(vec a, vec b) { RETURN_LANES32(a.u32[i] ^ b.u32[i]); }

// All ones where a > b. They must differ by less than 2^31.
VEC_INLINE vec vec_greater32(vec a, vec b) {
  RETURN_LANES32(secret_barrier(0u - (secret_barrier(b.u32[i] - a.u32[i]) >> 31)));
}

// As vec_swizzle, where each lane's four indices are in a row, and the first is below 16. A byte
// from past the block may have any value. The indices must be public.
VEC_INLINE vec vec_swizzle_runs(vec a, vec indices) {
  uint8_t padded[16 + 4] = {0};
  vec_store(padded, a);
  for (size_t i = 0; i < 4; i++) {
    memcpy(&a.u32[i], padded + (indices.u32[i] & 15), 4);
  }
  return a;
}

// Bit i is the sign of lane i.
VEC_INLINE uint32_t vec_sign_bits32(vec a) {
  return a.u32[0] >> 31 | a.u32[1] >> 31 << 1 | a.u32[2] >> 31 << 2 | a.u32[3] >> 31 << 3;
}

VEC_INLINE vec_wide vec_mul_wide(vec a, vec b) {
  vec_wide product;
  for (size_t i = 0; i < 4; i++) {
    product.parts[i] = (uint64_t)((int64_t)(int32_t)a.u32[i] * (int32_t)b.u32[i]);
  }
  return product;
}

// The low or the high half of each number, back in its lane.
VEC_INLINE vec vec_wide_low(vec_wide a) { RETURN_LANES32((uint32_t)a.parts[i]); }

VEC_INLINE vec vec_wide_high(vec_wide a) { RETURN_LANES32((uint32_t)(a.parts[i] >> 32)); }

#endif

VEC_INLINE vec_wide vec_wide_add(vec_wide a, vec_wide b) {
#pragma GCC unroll 4
  for (size_t i = 0; i < VEC32_LANES / VEC64_LANES; i++) {
    a.parts[i] += b.parts[i];
  }
  return a;
}

#endif
