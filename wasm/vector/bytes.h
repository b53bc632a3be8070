// The operations on signed 8-bit lanes that a kernel can add to vector.h. They have no
// portable version, because a secret index is safe only in a register.
#ifndef CONCLAVE_VECTOR_BYTES_H
#define CONCLAVE_VECTOR_BYTES_H

#include "vector/vector.h"

#if VEC64_LANES == 2 // SIMD128

VEC_INLINE vec vec_splat8(uint8_t value) { return wasm_u8x16_splat(value); }

VEC_INLINE vec vec_add8(vec a, vec b) { return wasm_i8x16_add(a, b); }

VEC_INLINE vec vec_sub8(vec a, vec b) { return wasm_i8x16_sub(a, b); }

VEC_INLINE vec vec_sub_saturating8(vec a, vec b) { return wasm_i8x16_sub_sat(a, b); }

// All ones where a > b.
VEC_INLINE vec vec_greater8(vec a, vec b) { return wasm_i8x16_gt(a, b); }

// Picks bytes of the same 16 for every block. An index from 16 to 255 gives zero.
VEC_INLINE vec vec_look_up8(const uint8_t block[16], vec indices) {
  return wasm_i8x16_swizzle(vec_load(block), indices);
}

#elif VEC64_LANES == 4 // AVX2

VEC_INLINE vec vec_splat8(uint8_t value) { return _mm256_set1_epi8((char)value); }

VEC_INLINE vec vec_add8(vec a, vec b) { return _mm256_add_epi8(a, b); }

VEC_INLINE vec vec_sub8(vec a, vec b) { return _mm256_sub_epi8(a, b); }

VEC_INLINE vec vec_sub_saturating8(vec a, vec b) { return _mm256_subs_epi8(a, b); }

VEC_INLINE vec vec_greater8(vec a, vec b) { return _mm256_cmpgt_epi8(a, b); }

VEC_INLINE vec vec_look_up8(const uint8_t block[16], vec indices) {
  return vec_swizzle(vec_constant(block), _mm256_adds_epu8(indices, vec_splat8(128 - 16)));
}

#endif

#endif
