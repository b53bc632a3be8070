// Numbers from 0 to below 2^96, with 224 bits after the point. Results are rounded down.
#ifndef CONCLAVE_RING_FIXED_H
#define CONCLAVE_RING_FIXED_H

#include <stdint.h>

#define FIXED_FRACTION_LIMBS 7
#define FIXED_LIMBS (FIXED_FRACTION_LIMBS + 3)
#define FIXED_FRACTION_BITS (32 * FIXED_FRACTION_LIMBS)

// The least significant limb comes first.
typedef struct {
  uint32_t limbs[FIXED_LIMBS];
} fixed;

static inline fixed fixed_whole(uint64_t value) {
  return (fixed){{[FIXED_FRACTION_LIMBS] = (uint32_t)value, (uint32_t)(value >> 32)}};
}

// These three may take secrets. The first returns 1 or 0.
uint32_t fixed_is_below(fixed a, fixed b);
// a + factor·b, which must not be negative.
fixed fixed_add_multiple(fixed a, int factor, fixed b);
fixed fixed_multiply(fixed a, fixed b);

// The rest take public values only.
fixed fixed_divide(fixed a, uint32_t divisor);
// For a above 1.
fixed fixed_reciprocal(fixed a);
// exp(-1 / 2·variance) to within 2^-216, for a variance of 1 or more.
fixed fixed_gaussian_base(fixed variance);

static inline uint32_t fixed_is_positive(fixed a) { return fixed_is_below(fixed_whole(0), a); }

#endif
