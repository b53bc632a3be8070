// Kernels that treat each coefficient on its own.
#include "mldsa/poly.h"
#include "vector/signed.h"

#define EACH_VECTOR(i) ROLLED for (int i = 0; i < MLDSA_N; i += VEC32_LANES)

OUT_OF_LINE void dsa_add_multiple(dsa_poly *out, const dsa_poly *a, int32_t factor,
                                  const dsa_poly *b) {
  const vec factors = vec_constant32(factor);
  EACH_VECTOR(i) {
    vec multiple = vec_mul32(vec_load(b->coefficients + i), factors);
    vec_store(out->coefficients + i, vec_add32(vec_load(a->coefficients + i), multiple));
  }
}

OUT_OF_LINE bool dsa_reaches(const dsa_poly *p, int32_t bound) {
  const vec largest = vec_constant32(bound - 1);
  vec margins = largest;
  EACH_VECTOR(i) {
    vec a = vec_load(p->coefficients + i);
    margins = vec_or(margins, vec_or(vec_sub32(largest, a), vec_add32(largest, a)));
  }
  // In signing this refuses an attempt, with a chance that does not depend on the key (Ducas et
  // al., "CRYSTALS-Dilithium", section 5.5). Which coefficient it was, and its sign, stay secret.
  uint32_t reaches = secret_mask_if_nonzero(vec_sign_bits32(margins));
  secret_declassify(&reaches, sizeof reaches);
  return reaches;
}

OUT_OF_LINE void dsa_split_pair(dsa_poly parts[2], const dsa_poly *pair) {
  const vec half = vec_constant32(DSA_PAIR_WEIGHT / 2), mask = vec_constant32(DSA_PAIR_WEIGHT - 1);
  const vec both_halves = vec_constant32(DSA_PAIR_WEIGHT / 2 * (1 + DSA_PAIR_WEIGHT));
  EACH_VECTOR(i) {
    vec raised = vec_add32(vec_load(pair->coefficients + i), both_halves);
    vec second = vec_shift_right32(raised, __builtin_ctz(DSA_PAIR_WEIGHT));
    vec_store(parts[0].coefficients + i, vec_sub32(vec_and(raised, mask), half));
    vec_store(parts[1].coefficients + i, vec_sub32(second, half));
  }
}

// From (-q, q) to [0, q).
VEC_INLINE vec load_reduced(const int32_t *from, vec q) {
  return vec_reduce_once32(vec_add32(vec_load(from), q), q);
}

OUT_OF_LINE void dsa_power2round(dsa_poly *high, dsa_poly *low, const dsa_poly *p) {
  const vec q = vec_constant32(MLDSA_Q);
  const vec below_half = vec_constant32((1 << (MLDSA_D - 1)) - 1);
  const vec low_bits = vec_constant32((1 << MLDSA_D) - 1);
  EACH_VECTOR(i) {
    vec raised = vec_add32(load_reduced(p->coefficients + i, q), below_half);
    vec_store(high->coefficients + i, vec_shift_right32(raised, MLDSA_D));
    vec_store(low->coefficients + i, vec_sub32(vec_and(raised, low_bits), below_half));
  }
}

// With a step of 2·gamma2, the high part is a / step, with halves rounded down. Half a step is a
// multiple of 128, so the ceiling of a / 128 decides that, and is small enough to multiply by a
// reciprocal. A test tries every a.
OUT_OF_LINE void dsa_decompose(dsa_poly *high, dsa_poly *low, const dsa_poly *p, int32_t parts) {
  const vec q = vec_constant32(MLDSA_Q), last = vec_constant32(parts - 1);
  const vec step = vec_constant32((MLDSA_Q - 1) / parts);
  const vec reciprocal = vec_constant32((int32_t)(((int64_t)parts << 31) / (MLDSA_Q - 1)));
  const vec ceiling = vec_constant32(127), half = vec_constant32(1 << 23);
  EACH_VECTOR(i) {
    vec a = load_reduced(p->coefficients + i, q);
    vec coarse = vec_shift_right32(vec_add32(a, ceiling), 7);
    vec quotient = vec_shift_right32(vec_add32(vec_mul32(coarse, reciprocal), half), 24);
    // A quotient of `parts` stands for q - 1. It becomes 0, and the low part takes the -1.
    vec wraps = vec_greater32(quotient, last);
    vec_store(high->coefficients + i, vec_sub32(quotient, vec_and(quotient, wraps)));
    vec_store(low->coefficients + i, vec_add32(vec_sub32(a, vec_mul32(quotient, step)), wraps));
  }
}

VEC_INLINE vec negative_unless_zero(const int32_t *from, vec zero) {
  vec a = vec_load(from);
  return vec_or(a, vec_sub32(zero, a));
}

OUT_OF_LINE uint32_t dsa_count_nonzero(const dsa_poly *p) {
  const vec zero = vec_constant32(0);
  vec counts = zero;
  EACH_VECTOR(i) {
    vec signs = negative_unless_zero(p->coefficients + i, zero);
    counts = vec_add32(counts, vec_shift_right32(signs, 31));
  }
  uint32_t lanes[VEC32_LANES], count = 0;
  vec_store(lanes, counts);
  for (int i = 0; i < VEC32_LANES; i++) {
    count += lanes[i];
  }
  return count;
}

OUT_OF_LINE uint8_t *dsa_list_nonzero(uint8_t *positions, const dsa_poly *p) {
  const vec zero = vec_constant32(0);
  EACH_VECTOR(i) {
    uint32_t lanes = vec_sign_bits32(negative_unless_zero(p->coefficients + i, zero));
    for (; lanes != 0; lanes &= lanes - 1) {
      *positions++ = (uint8_t)(i + __builtin_ctz(lanes));
    }
  }
  return positions;
}
