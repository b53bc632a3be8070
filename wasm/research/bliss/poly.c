#include "research/bliss/poly.h"

OUT_OF_LINE void bliss_transform(const bliss_set *set, bliss_values *values,
                                 const bliss_poly *poly) {
  for (size_t i = 0; i < BLISS_N; i++) {
    values->at[i] = (uint32_t)(poly->at[i] + BLISS_Q);
  }
  ntt_forward(set->prime, values->at);
}

OUT_OF_LINE void bliss_factor_from(bliss_factor *factor, const bliss_values *values) {
  const vec_constant32 scale = vec_splat_constant(ntt_constant_of(UINT64_C(1) << 32, BLISS_Q));
  const vec q = vec_splat32(BLISS_Q);
  for (size_t i = 0; i < BLISS_N; i += VEC32_LANES) {
    const vec scaled = vec_mul_constant(vec_load(values->at + i), scale, q);
    vec_store(factor->scaled.at + i, vec_reduce_once32(scaled, q));
  }
}

OUT_OF_LINE void bliss_product(const bliss_set *set, bliss_poly *product, const bliss_values *a,
                               const bliss_factor *b) {
  uint32_t *residues = (uint32_t *)product->at;
  ntt_multiply(set->prime, residues, a->at, b->scaled.at);
  ntt_inverse(set->prime, residues);
  const vec q = vec_splat32(BLISS_Q), half = vec_splat32(BLISS_Q / 2);
  for (size_t i = 0; i < BLISS_N; i += VEC32_LANES) {
    const vec shifted = vec_reduce_once32(vec_add32(vec_load(residues + i), half), q);
    vec_store(product->at + i, vec_sub32(shifted, half));
  }
}

OUT_OF_LINE int32_t bliss_dot(const bliss_poly *a, const bliss_poly *b) {
  int32_t sum = 0;
  for (size_t i = 0; i < BLISS_N; i++) {
    sum += a->at[i] * b->at[i];
  }
  return sum;
}
