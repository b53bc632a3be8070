#include "research/ring/fixed.h"

#include "vector/vector.h"

OUT_OF_LINE uint32_t fixed_is_below(fixed a, fixed b) {
  uint64_t borrow = 0;
  for (int i = 0; i < FIXED_LIMBS; i++) {
    borrow = ((uint64_t)a.limbs[i] - b.limbs[i] - borrow) >> 63;
  }
  return (uint32_t)borrow;
}

OUT_OF_LINE fixed fixed_add_multiple(fixed a, int factor, fixed b) {
  int64_t carry = 0;
  for (int i = 0; i < FIXED_LIMBS; i++, carry >>= 32) {
    carry += a.limbs[i] + (int64_t)factor * b.limbs[i];
    a.limbs[i] = (uint32_t)carry;
  }
  return a;
}

OUT_OF_LINE fixed fixed_multiply(fixed a, fixed b) {
  uint32_t wide[2 * FIXED_LIMBS] = {0};
  for (int i = 0; i < FIXED_LIMBS; i++) {
    uint64_t carry = 0;
    for (int j = 0; j < FIXED_LIMBS; j++, carry >>= 32) {
      carry += wide[i + j] + (uint64_t)a.limbs[i] * b.limbs[j];
      wide[i + j] = (uint32_t)carry;
    }
    wide[i + FIXED_LIMBS] = (uint32_t)carry;
  }
  for (int i = 0; i < FIXED_LIMBS; i++) {
    a.limbs[i] = wide[FIXED_FRACTION_LIMBS + i];
  }
  return a;
}

OUT_OF_LINE fixed fixed_divide(fixed a, uint32_t divisor) {
  uint64_t remainder = 0;
  for (int i = FIXED_LIMBS - 1; i >= 0; i--, remainder %= divisor) {
    remainder = remainder << 32 | a.limbs[i];
    a.limbs[i] = (uint32_t)(remainder / divisor);
  }
  return a;
}

OUT_OF_LINE fixed fixed_reciprocal(fixed a) {
  fixed result = fixed_whole(0), remainder = fixed_whole(1);
  for (int bit = FIXED_FRACTION_BITS - 1; bit >= 0; bit--) {
    remainder = fixed_add_multiple(remainder, 1, remainder);
    if (!fixed_is_below(remainder, a)) {
      remainder = fixed_add_multiple(remainder, -1, a);
      result.limbs[bit / 32] |= 1u << bit % 32;
    }
  }
  return result;
}

OUT_OF_LINE fixed fixed_gaussian_base(fixed variance) {
  const fixed x = fixed_reciprocal(fixed_add_multiple(variance, 1, variance));
  fixed sum = fixed_whole(0), term = fixed_whole(1);
  for (uint32_t k = 1; fixed_is_positive(term); k++) {
    sum = fixed_add_multiple(sum, k % 2 ? 1 : -1, term);
    term = fixed_divide(fixed_multiply(term, x), k);
  }
  return sum;
}
