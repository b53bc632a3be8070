// A shift across two words, by an amount that may be secret.
#ifndef CONCLAVE_VECTOR_FUNNEL_H
#define CONCLAVE_VECTOR_FUNNEL_H

#include "vector/vector.h"

// In each lane, the low word of (high·2^64 + low) >> bits, for 0 to 63 bits.
VEC_INLINE vec64 vec64_funnel(vec64 low, vec64 high, uint32_t bits) {
#if VEC64_LANES == 4
  // With a count for each lane, this takes fewer operations, and Valgrind can follow it.
  const vec down = _mm256_set1_epi64x(bits), up = _mm256_set1_epi64x(64 - bits);
  return (vec64)_mm256_srlv_epi64((vec)low, down) | (vec64)_mm256_sllv_epi64((vec)high, up);
#else
  return low >> bits | (high + high) << (63 - bits);
#endif
}

#endif
