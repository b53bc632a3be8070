// Arithmetic modulo a public number, with no division of anything else.
#ifndef CONCLAVE_NTRU_PRIME_FIELD_H
#define CONCLAVE_NTRU_PRIME_FIELD_H

#include "common/secret.h"
#include "vector/lanes.h"

typedef struct {
  uint32_t value; // from 2 to 2^14
  uint32_t reciprocal;
} divisor;

static inline divisor divisor_of(uint32_t value) {
  return (divisor){value, (uint32_t)(((uint64_t)1 << 32) / value)};
}

// Leaves the quotient in x, and returns the remainder. The estimate is at most one too low.
VEC_INLINE uint32_t divide(uint32_t *x, divisor by) {
  const uint32_t estimate = (uint32_t)((uint64_t)*x * by.reciprocal >> 32);
  const uint32_t excess = *x - estimate * by.value - by.value;
  const uint32_t was_right = secret_barrier(0u - (excess >> 31));
  *x = estimate + 1 + was_right;
  return excess + (was_right & by.value);
}

// The residue of x from -(q - 1)/2 to (q - 1)/2, for |x| up to q².
VEC_INLINE int16_t centred(int32_t x, divisor q) {
  const uint32_t half = q.value >> 1;
  uint32_t positive = (uint32_t)x + q.value * q.value + half;
  return (int16_t)(divide(&positive, q) - half);
}

// A centred residue in every lane, with its quotient by q as a Q15 fraction.
typedef struct {
  vec value;
  vec fraction;
} factor;

VEC_INLINE factor factor_of(int16_t value, divisor q) {
  const int16_t fraction = (int16_t)(((int64_t)value * q.reciprocal + (1 << 16)) >> 17);
  return (factor){vec_broadcast16(&value), vec_broadcast16(&fraction)};
}

// A residue of a·b + c·d by Barrett's method, at most q·(1 + (|a| + |c|)/63,000) in magnitude.
VEC_INLINE vec combine(vec a, factor b, vec c, factor d, vec q) {
  const vec quotient = vec_add16(vec_mul_q15(a, b.fraction), vec_mul_q15(c, d.fraction));
  const vec sum = vec_add16(vec_mul16(a, b.value), vec_mul16(c, d.value));
  return vec_sub16(sum, vec_mul16(quotient, q));
}

#endif
