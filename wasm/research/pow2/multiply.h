// Products in Z[x] / (2^16, x^n ± 1). They are exact in all 16 bits, so they serve every smaller
// power of two, and any modulus at all while the integer result fits.
#ifndef CONCLAVE_POW2_MULTIPLY_H
#define CONCLAVE_POW2_MULTIPLY_H

#include <stdint.h>

#define POW2_MAX_PADDED 864

// Any alignment is correct, and this one is fastest.
#define POW2_ALIGNED _Alignas(32)

typedef struct {
  int n;
  // At least n and 96, at most POW2_MAX_PADDED, and 16 times a product of twos and threes.
  int padded;
  int16_t wrap; // the value of x^n: 1 or -1
} pow2_ring;

// In coefficients: two for the matrix, one for the vector, and under three for the recursion.
#define POW2_SCRATCH(padded) (6 * (padded))

// Each polynomial has room for `padded` coefficients. Those from n on are ignored in a and b, and
// mean nothing in the product, which may be either of them. The caller wipes the scratch.
void pow2_multiply(const pow2_ring *ring, int16_t *product, const int16_t *a, const int16_t *b,
                   int16_t *scratch);

// For other rings: out[i] = Σ_j t[i - j]·v[j], with i and j below `size`, which has the form of
// `padded`. t[-size] to t[size - 1] must be readable. The scratch has 3·size coefficients, and the
// caller wipes it.
void pow2_apply(int16_t *out, const int16_t *t, const int16_t *v, int size, int16_t *scratch);

// The same for sums that 16 bits cannot hold, as POW2_RADIX·high + low. They are exact if |t| is
// below 2^15 - 32, and (|t|/64 + 1/2)·Σ|v| and 32·Σ|v| are below 2^15. The scratch has
// POW2_SCRATCH(size) coefficients.
#define POW2_RADIX 64
void pow2_apply_wide(int16_t *high, int16_t *low, const int16_t *t, const int16_t *v, int size,
                     int16_t *scratch);

#endif
