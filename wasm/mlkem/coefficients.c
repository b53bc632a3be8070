// Kernels that treat each coefficient on its own.
#include "mlkem/field.h"

OUT_OF_LINE void poly_add(poly *p, const poly *addend) {
  ROLLED for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    vec sum = vec_add16(vec_load(p->coefficients + i), vec_load(addend->coefficients + i));
    vec_store(p->coefficients + i, sum);
  }
}

OUT_OF_LINE void poly_subtract(poly *p, const poly *subtrahend) {
  ROLLED for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    vec rest = vec_sub16(vec_load(p->coefficients + i), vec_load(subtrahend->coefficients + i));
    vec_store(p->coefficients + i, rest);
  }
}

OUT_OF_LINE void poly_reduce(poly *p) {
  const vec q = vec_splat16(MLKEM_Q);
  const vec one = vec_splat16(FIELD_RATIO(1));
  const vec zero = vec_splat16(0);
  ROLLED for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    vec small = field_reduce(vec_load(p->coefficients + i), one, q);
    vec_store(p->coefficients + i, vec_add16(small, vec_and(vec_greater16(zero, small), q)));
  }
}

OUT_OF_LINE bool poly_is_reduced(const poly *p) {
  const vec largest = vec_splat16(MLKEM_Q - 1);
  vec too_large = vec_splat16(0);
  ROLLED for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    too_large = vec_or(too_large, vec_greater16(vec_load(p->coefficients + i), largest));
  }
  return vec_sign_bits16(too_large) == 0;
}

// round(a · 2^bits / q) is the quotient of a Barrett multiplication by 2^bits. The estimate is off
// by at most one, and the remainder says which way. Adding q to a adds 2^bits to the quotient,
// which the mask drops, so a need not be reduced.
OUT_OF_LINE void poly_compress(poly *p, int bits) {
  const int32_t ratio_of_2_to_16 = (1LL << 31) / MLKEM_Q;
  const vec ratio = vec_splat16((int16_t)(((ratio_of_2_to_16 >> (15 - bits)) + 1) >> 1));
  const vec scale = vec_splat16((int16_t)(1 << bits));
  const vec mask = vec_splat16((int16_t)((1 << bits) - 1));
  const vec q = vec_splat16(MLKEM_Q);
  const vec half_q = vec_splat16(MLKEM_Q / 2);
  const vec minus_half_q = vec_splat16(-(MLKEM_Q / 2));

  ROLLED for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    vec a = vec_load(p->coefficients + i);
    vec quotient = vec_mul_q15(a, ratio);
    vec remainder = vec_sub16(vec_mul16(a, scale), vec_mul16(quotient, q));
    quotient = vec_sub16(quotient, vec_greater16(remainder, half_q));
    quotient = vec_add16(quotient, vec_greater16(minus_half_q, remainder));
    vec_store(p->coefficients + i, vec_and(quotient, mask));
  }
}

OUT_OF_LINE void poly_decompress(poly *p, int bits) {
  const vec to_q15 = vec_splat16((int16_t)(1 << (15 - bits)));
  const vec q = vec_splat16(MLKEM_Q);
  ROLLED for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    vec fraction = vec_mul16(vec_load(p->coefficients + i), to_q15);
    vec_store(p->coefficients + i, vec_mul_q15(fraction, q));
  }
}
