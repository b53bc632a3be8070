// Polynomials modulo x^512 + 1, over the ring engine's transform modulo q.
#ifndef CONCLAVE_BLISS_POLY_H
#define CONCLAVE_BLISS_POLY_H

#include "research/bliss/sets.h"

typedef struct {
  _Alignas(32) int32_t at[BLISS_N];
} bliss_poly;

// The transform of a polynomial, in [0, q).
typedef struct {
  _Alignas(32) uint32_t at[BLISS_N];
} bliss_values;

// The same times 2^32, which a product divides by.
typedef struct {
  bliss_values scaled;
} bliss_factor;

// The coefficients lie in [-q, q].
void bliss_transform(const bliss_set *set, bliss_values *values, const bliss_poly *poly);

void bliss_factor_from(bliss_factor *factor, const bliss_values *values);

// The coefficients of a·b, in [-(q - 1)/2, (q - 1)/2].
void bliss_product(const bliss_set *set, bliss_poly *product, const bliss_values *a,
                   const bliss_factor *b);

// The sum of products must fit 32 bits.
int32_t bliss_dot(const bliss_poly *a, const bliss_poly *b);

// a + b modulo m, for a in [0, m) and b in [-m, m).
VEC_INLINE vec vec_add_signed32(vec a, vec b, vec m) {
  return vec_reduce_once32(vec_add32(a, vec_reduce_once32(vec_add32(b, m), m)), m);
}

// All ones if the value is negative, else zero.
static inline uint32_t mask_if_negative(int32_t value) {
  return secret_mask_if_nonzero((uint32_t)value >> 31);
}

#endif
