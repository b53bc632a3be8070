// The tables of a discrete Gaussian, in which x has a weight of exp(-x² / 2σ²).
#ifndef CONCLAVE_RING_GAUSSIAN_H
#define CONCLAVE_RING_GAUSSIAN_H

#include <stdint.h>

// A table reaches about 13.1σ, and its σ is below 37.2.
#define GAUSSIAN_MAX_ENTRIES 496

// Entry k is floor(2^126·P(|x| > k)), as two halves of 63 bits. It ends before the first zero.
typedef struct {
  uint32_t count;
  struct {
    uint64_t low, high;
  } entries[GAUSSIAN_MAX_ENTRIES];
} gaussian_table;

// A sample starts from `top`. Then, `steps` times, it is multiplied by 4 and a sample of σ = 9 is
// added, which keeps it smooth modulo 4 to about 2^-134. A narrow Gaussian has no steps.
typedef struct {
  uint32_t steps;
  gaussian_table top, step;
} gaussian;

// For σ = numerator / denominator, from 1 to 2^47.
void gaussian_init(gaussian *g, uint64_t numerator, uint32_t denominator);

#endif
