// Unlike the operations of vector.h, these treat a vector as one row
// of lanes and move data between its blocks. The plain C versions define them.
#ifndef CONCLAVE_VECTOR_LANES_H
#define CONCLAVE_VECTOR_LANES_H

#include "common/secret.h"
#include "vector/vector.h"

#if VEC64_LANES == 1

// One value from memory in every lane. Unlike vec_splat16, this is fast.
VEC_INLINE vec vec_broadcast16(const int16_t *value) { return vec_splat16(*value); }

// A load whose value is used several times.
VEC_INLINE vec vec_load_shared(const void *from) { return vec_load(from); }

// Leaves the lesser of each pair of signed lanes in `low`, and the greater in `high`.
VEC_INLINE void vec_order32(vec *low, vec *high) {
  for (int i = 0; i < VEC32_LANES; i++) {
    int64_t rise = (int64_t)(int32_t)high->u32[i] - (int32_t)low->u32[i];
    uint32_t fall = (uint32_t)rise & secret_barrier((uint32_t)((uint64_t)rise >> 32));
    low->u32[i] += fall;
    high->u32[i] -= fall;
  }
}

// Lane i takes the value of lane i ^ flip. `flip` must be public.
VEC_INLINE vec vec_flip_lanes32(vec a, int flip) {
  vec flipped;
  for (int i = 0; i < VEC32_LANES; i++) {
    flipped.u32[i] = a.u32[i ^ flip];
  }
  return flipped;
}

// The bits of a where the mask is set, and those of b elsewhere.
VEC_INLINE vec vec_select(vec mask, vec a, vec b) {
  for (int i = 0; i < VEC32_LANES; i++) {
    b.u32[i] ^= mask.u32[i] & (a.u32[i] ^ b.u32[i]);
  }
  return b;
}

VEC_INLINE uint64_t vec64_first(vec64 a) { return a; }

// These move each word to the next lane or the one before, and fill with zero.
VEC_INLINE vec64 vec64_words_up(vec64 a) { return (void)a, 0; }

VEC_INLINE vec64 vec64_words_down(vec64 a) { return (void)a, 0; }

#elif VEC64_LANES == 2

VEC_INLINE vec vec_broadcast16(const int16_t *value) { return wasm_v128_load16_splat(value); }

VEC_INLINE vec vec_load_shared(const void *from) { return vec_load(from); }

VEC_INLINE void vec_order32(vec *low, vec *high) {
  vec least = wasm_i32x4_min(*low, *high);
  *high = wasm_i32x4_max(*low, *high);
  *low = least;
}

VEC_INLINE vec vec_flip_lanes32(vec a, int flip) {
  vec in_order = wasm_u8x16_make(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return vec_swizzle(a, wasm_v128_xor(in_order, wasm_u8x16_splat((uint8_t)(4 * flip))));
}

VEC_INLINE vec vec_select(vec mask, vec a, vec b) { return wasm_v128_bitselect(a, b, mask); }

VEC_INLINE uint64_t vec64_first(vec64 a) { return a[0]; }

VEC_INLINE vec64 vec64_words_up(vec64 a) { return (vec64){0, a[0]}; }

VEC_INLINE vec64 vec64_words_down(vec64 a) { return (vec64){a[1], 0}; }

#else

VEC_INLINE vec vec_broadcast16(const int16_t *value) { return _mm256_set1_epi16(*value); }

// GCC would repeat the load at each use, which is slow where it crosses a cache line.
VEC_INLINE vec vec_load_shared(const void *from) {
  vec a = vec_load(from);
  __asm__("" : "+x"(a));
  return a;
}

VEC_INLINE void vec_order32(vec *low, vec *high) {
  vec least = _mm256_min_epi32(*low, *high);
  *high = _mm256_max_epi32(*low, *high);
  *low = least;
}

VEC_INLINE vec vec_flip_lanes32(vec a, int flip) {
  vec in_order = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  return _mm256_permutevar8x32_epi32(a, _mm256_xor_si256(in_order, _mm256_set1_epi32(flip)));
}

VEC_INLINE vec vec_select(vec mask, vec a, vec b) {
  return _mm256_or_si256(_mm256_and_si256(mask, a), _mm256_andnot_si256(mask, b));
}

VEC_INLINE uint64_t vec64_first(vec64 a) { return a[0]; }

VEC_INLINE vec64 vec64_words_up(vec64 a) {
  vec rotated = _mm256_permute4x64_epi64((vec)a, _MM_SHUFFLE(2, 1, 0, 3));
  return (vec64)_mm256_blend_epi32(rotated, _mm256_setzero_si256(), 0x03);
}

VEC_INLINE vec64 vec64_words_down(vec64 a) {
  vec rotated = _mm256_permute4x64_epi64((vec)a, _MM_SHUFFLE(0, 3, 2, 1));
  return (vec64)_mm256_blend_epi32(rotated, _mm256_setzero_si256(), 0xc0);
}

#endif

VEC_INLINE vec vec_zero(void) { return (vec){0}; }

// These shift a whole vector by one bit, as one little-endian number.
VEC_INLINE vec64 vec64_bit_up(vec64 a) { return a << 1 | vec64_words_up(a) >> 63; }

VEC_INLINE vec64 vec64_bit_down(vec64 a) { return a >> 1 | vec64_words_down(a) << 63; }

#endif
