// Three Bears computes modulo the prime N = φ² - φ - 1, where φ = 2^1560, in digits of 10 bits.
#ifndef CONCLAVE_THREE_BEARS_RING_H
#define CONCLAVE_THREE_BEARS_RING_H

#include <stdint.h>

#include "research/pow2/multiply.h"

#define BEAR_DIGITS 312
#define BEAR_DIGIT_BITS 10
#define BEAR_NUMBER_BYTES (BEAR_DIGITS * BEAR_DIGIT_BITS / 8)
// The least size from BEAR_DIGITS up that pow2_apply takes.
#define BEAR_PADDED 384

// Least significant first. Digits from BEAR_DIGITS on are zero.
typedef struct {
  POW2_ALIGNED int16_t at[BEAR_PADDED];
} bear_number;

// The specification's ψ, from one byte for each digit. Digits are from -2 to 2 while the variance,
// which is given in 128ths, is at most 1.
void bear_sample_noise(bear_number *noise, const uint8_t bytes[BEAR_DIGITS], int variance);

// Replaces noise in `sum` with its least residue after adding Σ a[i]·noise[i] / φ, for i below
// `count`, which is at most 4. The numbers a[i] are packed, and lie `stride` bytes apart.
void bear_add_products(bear_number *sum, const uint8_t *a, int stride, const bear_number *noise,
                       int count);

#endif
