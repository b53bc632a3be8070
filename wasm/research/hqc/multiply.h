#ifndef CONCLAVE_HQC_MULTIPLY_H
#define CONCLAVE_HQC_MULTIPLY_H

#include <stdint.h>

#define HQC_MAX_N 57637

// The product in GF(2)[X] / (X^n - 1), where n is no multiple of 64. Bit i is the coefficient of
// X^i. It leaves secrets on the stack.
void hqc_multiply(uint64_t *product, const uint64_t *a, const uint64_t *b, uint32_t n);

#endif
