// The acceptance tests of rejection sampling from a Gaussian. σ is public. No branch or address
// depends on an exponent or a draw, and a result stays secret until its caller declassifies it.
#ifndef CONCLAVE_RING_EXP_H
#define CONCLAVE_RING_EXP_H

#include "research/ring/fixed.h"

#define EXP_MAX_POWERS 60
// A test takes this many uniform words, which it reads as a little-endian fraction.
#define EXP_DRAW_WORDS 2

// Power i is exp(-2^i / 2σ²). They end before the first that rounds to zero.
typedef struct {
  uint32_t count;
  fixed powers[EXP_MAX_POWERS];
} exp_table;

// For σ = numerator / denominator, from 1 to 2^24.
void exp_init(exp_table *table, uint64_t numerator, uint32_t denominator);

// min(1, exp(-k / 2σ²)) to within 2^-160, for any k.
fixed exp_weight(const exp_table *table, int64_t k);

// These return 1 or 0. The chance of 1 is within 2^-127 of:
//   min(1, exp(-k / 2σ²))
uint32_t exp_accepts(const exp_table *table, int64_t k, const uint64_t draw[EXP_DRAW_WORDS]);
//   exp(-k / 2σ²) / cosh(t / σ²), for k from 0 to 2^60 and |t| up to 2^60
uint32_t exp_accepts_over_cosh(const exp_table *table, int64_t k, int64_t t,
                               const uint64_t draw[EXP_DRAW_WORDS]);

#endif
