// The operations on 32-bit and 64-bit lanes that a kernel can add to vector.h.
// The portable versions, last, define what each means.
#ifndef CONCLAVE_VECTOR_WORDS_H
#define CONCLAVE_VECTOR_WORDS_H

#include "common/secret.h"
#include "vector/vector.h"

#if VEC64_LANES == 2 // SIMD128

VEC_INLINE vec vec_splat32(uint32_t value) { return wasm_u32x4_splat(value); }

VEC_INLINE vec vec_splat_blocks32(const uint32_t *from, size_t step) {
  (void)step;
  return wasm_v128_load32_splat(from);
}

VEC_INLINE vec vec_sub32(vec a, vec b) { return wasm_i32x4_sub(a, b); }

VEC_INLINE vec vec_shift_right32(vec a, uint32_t bits) { return wasm_u32x4_shr(a, bits); }

VEC_INLINE vec vec_mul32(vec a, vec b) { return wasm_i32x4_mul(a, b); }

VEC_INLINE vec vec_mul_high32(vec a, vec b) {
  return wasm_i32x4_shuffle(wasm_u64x2_extmul_low_u32x4(a, b), wasm_u64x2_extmul_high_u32x4(a, b),
                            1, 3, 5, 7);
}

VEC_INLINE vec vec_reduce_once32(vec a, vec m) { return wasm_u32x4_min(a, vec_sub32(a, m)); }

VEC_INLINE vec64 vec64_splat(uint64_t value) { return (vec64){value, value}; }

// A compiler that sees two small numbers compares them as unsigned. WASM has no such instruction,
// so each lane would become a select.
VEC_INLINE vec64 vec64_below(vec64 a, vec64 b) {
  __asm__("" : "+r"(a));
  return (vec64)wasm_i64x2_gt((vec)b, (vec)a);
}

VEC_INLINE vec64 vec64_load_widened(const uint32_t *from) {
  return (vec64)wasm_u64x2_load32x2(from);
}

VEC_INLINE vec64 vec64_mul32(vec64 a, vec64 b) { return a * b; }

VEC_INLINE vec64 vec64_mul_wrapping(vec64 a, vec64 small) { return a * small; }

VEC_INLINE uint64_t vec64_sign_bits(vec64 a) { return wasm_i64x2_bitmask((vec)a); }

VEC_INLINE vec64 vec64_spread_bits(uint64_t bits) { return (vec64){bits, bits >> 1} & 1; }

#elif VEC64_LANES == 4 // AVX2

VEC_INLINE vec vec_splat32(uint32_t value) { return _mm256_set1_epi32((int)value); }

VEC_INLINE vec vec_splat_blocks32(const uint32_t *from, size_t step) {
  return _mm256_blend_epi32(vec_splat32(from[0]), vec_splat32(from[step]), 0xf0);
}

VEC_INLINE vec vec_sub32(vec a, vec b) { return _mm256_sub_epi32(a, b); }

VEC_INLINE vec vec_shift_right32(vec a, uint32_t bits) {
  return _mm256_srlv_epi32(a, vec_splat32(bits));
}

VEC_INLINE vec vec_mul32(vec a, vec b) { return _mm256_mullo_epi32(a, b); }

VEC_INLINE vec vec_mul_high32(vec a, vec b) {
  vec even = _mm256_mul_epu32(a, b);
  vec odd = _mm256_mul_epu32(_mm256_shuffle_epi32(a, 0xf5), _mm256_shuffle_epi32(b, 0xf5));
  return _mm256_blend_epi32(_mm256_shuffle_epi32(even, 0xf5), odd, 0xaa);
}

VEC_INLINE vec vec_reduce_once32(vec a, vec m) { return _mm256_min_epu32(a, vec_sub32(a, m)); }

VEC_INLINE vec64 vec64_splat(uint64_t value) { return (vec64){value, value, value, value}; }

VEC_INLINE vec64 vec64_below(vec64 a, vec64 b) { return (vec64)_mm256_cmpgt_epi64((vec)b, (vec)a); }

VEC_INLINE vec64 vec64_load_widened(const uint32_t *from) {
  return (vec64)_mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)from));
}

VEC_INLINE vec64 vec64_mul32(vec64 a, vec64 b) { return (vec64)_mm256_mul_epu32((vec)a, (vec)b); }

VEC_INLINE vec64 vec64_mul_wrapping(vec64 a, vec64 small) {
  return vec64_mul32(a, small) + (vec64_mul32(a >> 32, small) << 32);
}

VEC_INLINE uint64_t vec64_sign_bits(vec64 a) { return (uint32_t)_mm256_movemask_pd((__m256d)a); }

VEC_INLINE vec64 vec64_spread_bits(uint64_t bits) {
  return vec64_splat(bits) >> (vec64){0, 1, 2, 3} & 1;
}

#else

#define RETURN_LANES32(value)                                                                      \
  vec result;                                                                                      \
  for (size_t i = 0; i < 4; i++) {                                                                 \
    result.u32[i] = (value);                                                                       \
  }                                                                                                \
  return result

VEC_INLINE vec vec_splat32(uint32_t value) { RETURN_LANES32(value); }

// Block k is filled with from[k·step].
VEC_INLINE vec vec_splat_blocks32(const uint32_t *from, size_t step) {
  (void)step;
  return vec_splat32(*from);
}

VEC_INLINE vec vec_sub32(vec a, vec b) { RETURN_LANES32(a.u32[i] - b.u32[i]); }

VEC_INLINE vec vec_shift_right32(vec a, uint32_t bits) { RETURN_LANES32(a.u32[i] >> bits); }

VEC_INLINE vec vec_mul32(vec a, vec b) { RETURN_LANES32(a.u32[i] * b.u32[i]); }

VEC_INLINE vec vec_mul_high32(vec a, vec b) {
  RETURN_LANES32((uint32_t)((uint64_t)a.u32[i] * b.u32[i] >> 32));
}

// From [0, 2m) to [0, m), for m up to 2^31.
VEC_INLINE vec vec_reduce_once32(vec a, vec m) {
  vec less = vec_sub32(a, m);
  RETURN_LANES32(less.u32[i] + (m.u32[i] & secret_barrier(0u - (less.u32[i] >> 31))));
}

VEC_INLINE vec64 vec64_splat(uint64_t value) { return value; }

// All ones where a < b. Both are below 2^63.
VEC_INLINE vec64 vec64_below(vec64 a, vec64 b) {
  // As in secret_barrier. The first keeps the sign of a difference of small numbers from becoming
  // a select, and the second keeps the uses of the mask from becoming one.
  __asm__("" : "+r"(a));
  vec64 mask = 0 - ((a - b) >> 63);
  __asm__("" : "+r"(mask));
  return mask;
}

VEC_INLINE vec64 vec64_load_widened(const uint32_t *from) { return *from; }

// Both are below 2^32.
VEC_INLINE vec64 vec64_mul32(vec64 a, vec64 b) { return a * b; }

// The low 64 bits of the product. `small` is below 2^32.
VEC_INLINE vec64 vec64_mul_wrapping(vec64 a, vec64 small) { return a * small; }

// Bit i is the top bit of lane i.
VEC_INLINE uint64_t vec64_sign_bits(vec64 a) { return a >> 63; }

// Lane i is bit i.
VEC_INLINE vec64 vec64_spread_bits(uint64_t bits) { return bits & 1; }

#endif

VEC_INLINE vec64 vec64_load(const void *from) {
  vec64 a;
  memcpy(&a, from, sizeof a);
  return a;
}

VEC_INLINE void vec64_store(void *to, vec64 a) { memcpy(to, &a, sizeof a); }

// From [0, 2m) to [0, m), for m up to 2^62.
VEC_INLINE vec64 vec64_reduce_once(vec64 a, vec64 m) { return a - (m & ~vec64_below(a, m)); }

#endif
