// The AVX2 back end of vector.h.
#ifndef CONCLAVE_VECTOR_AVX2_H
#define CONCLAVE_VECTOR_AVX2_H

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#define VEC_BLOCKS 2
#define VEC64_LANES 4

typedef __m256i vec;
typedef uint64_t vec64 __attribute__((vector_size(32), may_alias));

// A rotation by one byte either way is a single shuffle.
VEC_INLINE vec64 vec64_rotate(vec64 a, int bits) {
  if (bits == 8 || bits == 56) {
    uint64_t low = 0x0706050403020100, high = 0x0f0e0d0c0b0a0908;
    vec64 indices = {low, high, low, high};
    return (vec64)_mm256_shuffle_epi8((vec)a, (vec)(indices << bits | indices >> (64 - bits)));
  }
  return a << bits | a >> (64 - bits);
}

VEC_INLINE vec vec_load(const void *from) { return _mm256_loadu_si256(from); }

VEC_INLINE void vec_store(void *to, vec a) { _mm256_storeu_si256(to, a); }

VEC_INLINE vec vec_load_blocks(const void *from, ptrdiff_t stride) {
  const void *second = (const uint8_t *)from + stride;
  return _mm256_set_m128i(_mm_loadu_si128(second), _mm_loadu_si128(from));
}

VEC_INLINE void vec_store_blocks(void *to, ptrdiff_t stride, vec a) {
  void *second = (uint8_t *)to + stride;
  _mm_storeu_si128(to, _mm256_castsi256_si128(a));
  _mm_storeu_si128(second, _mm256_extracti128_si256(a, 1));
}

VEC_INLINE vec vec_load_words(const uint64_t *from, ptrdiff_t stride) {
  return (vec)(vec64){from[0], from[stride], from[stride], from[2 * stride]};
}

// Compilers turn a multiplication by a constant they can see into slower shifts and additions.
VEC_INLINE vec vec_splat16(int16_t value) {
  vec a = _mm256_set1_epi16(value);
  __asm__("" : "+x"(a));
  return a;
}

VEC_INLINE vec vec_splat_pair16(int16_t even, int16_t odd) {
  return _mm256_set1_epi32((int32_t)((uint16_t)even | (uint32_t)(uint16_t)odd << 16));
}

VEC_INLINE vec vec_constant(const void *block) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(block));
}

VEC_INLINE vec vec_and(vec a, vec b) { return _mm256_and_si256(a, b); }

VEC_INLINE vec vec_or(vec a, vec b) { return _mm256_or_si256(a, b); }

VEC_INLINE vec vec_add16(vec a, vec b) { return _mm256_add_epi16(a, b); }

VEC_INLINE vec vec_sub16(vec a, vec b) { return _mm256_sub_epi16(a, b); }

VEC_INLINE vec vec_mul16(vec a, vec b) { return _mm256_mullo_epi16(a, b); }

VEC_INLINE vec vec_mul_q15(vec a, vec b) { return _mm256_mulhrs_epi16(a, b); }

VEC_INLINE vec vec_greater16(vec a, vec b) { return _mm256_cmpgt_epi16(a, b); }

VEC_INLINE vec vec_shift_right16(vec a, int bits) { return _mm256_srli_epi16(a, bits); }

VEC_INLINE uint32_t vec_sign_bits16(vec a) {
  return (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(a, _mm256_setzero_si256()));
}

VEC_INLINE vec vec_dot16(vec a, vec b) { return _mm256_madd_epi16(a, b); }

VEC_INLINE vec vec_add32(vec a, vec b) { return _mm256_add_epi32(a, b); }

VEC_INLINE vec vec_swap_halves32(vec a) {
  return _mm256_or_si256(_mm256_slli_epi32(a, 16), _mm256_srli_epi32(a, 16));
}

VEC_INLINE vec vec_high_halves32(vec a, vec b) {
  return _mm256_blend_epi16(_mm256_srli_epi32(a, 16), b, 0xaa);
}

VEC_INLINE vec vec_shift_left64(vec a, int bits) { return _mm256_slli_epi64(a, bits); }

VEC_INLINE vec vec_shift_right64(vec a, int bits) { return _mm256_srli_epi64(a, bits); }

VEC_INLINE vec vec_swizzle(vec a, vec indices) { return _mm256_shuffle_epi8(a, indices); }

VEC_INLINE vec vec_zip_low8(vec a, vec b) { return _mm256_unpacklo_epi8(a, b); }

VEC_INLINE vec vec_zip_high8(vec a, vec b) { return _mm256_unpackhi_epi8(a, b); }

VEC_INLINE vec vec_zip_low32(vec a, vec b) { return _mm256_unpacklo_epi32(a, b); }

VEC_INLINE vec vec_zip_high32(vec a, vec b) { return _mm256_unpackhi_epi32(a, b); }

VEC_INLINE vec vec_zip_low64(vec a, vec b) { return _mm256_unpacklo_epi64(a, b); }

VEC_INLINE vec vec_zip_high64(vec a, vec b) { return _mm256_unpackhi_epi64(a, b); }

#endif
