// GF(2^m), bitsliced: one operation works on an element at every position of a block.
#ifndef CONCLAVE_MCELIECE_FIELD_H
#define CONCLAVE_MCELIECE_FIELD_H

#include "common/secret.h"
#include "research/mceliece/code.h"

#define UNROLLED _Pragma("GCC unroll 16")

// Plane k holds the coefficient of z^k of each element.
typedef struct {
  vec64 planes[MCELIECE_MAX_M];
} field_block;

// All ones if the lowest bit is set, else zero.
VEC_INLINE vec64 spread_bit(uint32_t bit) {
  return (vec64){0} + (uint64_t)(int64_t)(int32_t)secret_barrier(0u - (bit & 1));
}

VEC_INLINE uint32_t block_parity(vec64 block) {
  uint64_t words[VEC64_LANES], sum = 0;
  memcpy(words, &block, sizeof block);
  for (size_t lane = 0; lane < VEC64_LANES; lane++) {
    sum ^= words[lane];
  }
  return (uint32_t)__builtin_parityll(sum);
}

// Elements are stored in two bytes, and the bits from m up are ignored.
static inline void field_load(uint16_t *elements, const uint8_t *bytes, uint32_t count,
                              uint32_t m) {
  for (uint32_t i = 0; i < count; i++) {
    elements[i] = (uint16_t)((bytes[2 * i] | (uint32_t)bytes[2 * i + 1] << 8) & ((1u << m) - 1));
  }
}

// Outputs may be inputs, here and below.
void field_multiply(uint32_t m, field_block *product, const field_block *a, const field_block *b);

// Zero stays zero.
void field_invert(uint32_t m, field_block *values, uint32_t blocks);

// The values at `points` of a polynomial of degree t, whose t + 1 coefficients start at the
// constant. They may not overlap the points.
void field_evaluate(const mceliece_code *code, field_block *values, const uint16_t *polynomial,
                    const field_block *points, uint32_t blocks);

#endif
