// Field multiplication in 64-bit scalars, one lane after the other.
//
// Column k sums a_i b_j over i + j = k modulo 10: times 19 where the sum wraps, as 2^255 = 19, and
// times 2 where i and j are odd, as their weights each round up. For inputs of size 2, the largest
// column is the first, below (2.02 * 2^25)^2 * (1 + 4 * 19 + 5 * 19 / 2) < 2^59.
#include "x25519/field.h"

#ifndef QUAD_HAS_WIDE_PRODUCTS

// Leaves the column within half of its range of zero, and returns the carry.
INLINED int64_t split_column(int64_t *column, int k) {
  const int64_t half = (int64_t)1 << (limb_width(k) - 1);
  const int64_t rounded = *column + half;
  *column = (rounded & (2 * half - 1)) - half;
  return rounded >> limb_width(k);
}

// The last carry is below 2^13, which the 1.01 in the definition of size allows for.
INLINED void reduce(field_pair *out, int lane, int64_t columns[FIELD_LIMBS]) {
  UNROLLED for (int k = 0; k < FIELD_LIMBS - 1; k++) {
    columns[k + 1] += split_column(&columns[k], k);
  }
  columns[0] += 19 * split_column(&columns[FIELD_LIMBS - 1], FIELD_LIMBS - 1);
  columns[1] += split_column(&columns[0], 0);
  UNROLLED for (int k = 0; k < FIELD_LIMBS; k++) { out->limbs[k][lane] = (int32_t)columns[k]; }
}

INLINED int64_t term(int64_t left, int i, int64_t right, int j) {
  return (i % 2 && j % 2 ? 2 * left : left) * (i + j < FIELD_LIMBS ? right : 19 * right);
}

OUTLINED static void multiply_lane(field_pair *out, const field_pair *a, const field_pair *b,
                                   int lane) {
  int64_t columns[FIELD_LIMBS] = {0};
  UNROLLED for (int i = 0; i < FIELD_LIMBS; i++) {
    UNROLLED for (int j = 0; j < FIELD_LIMBS; j++) {
      columns[(i + j) % FIELD_LIMBS] += term(a->limbs[i][lane], i, b->limbs[j][lane], j);
    }
  }
  reduce(out, lane, columns);
}

OUTLINED void field_multiply(field_pair *out, const field_pair *a, const field_pair *b) {
  multiply_lane(out, a, b, 0);
  multiply_lane(out, a, b, 1);
}

void field_fix_factors(fixed_factors *out, const field_pair *a, int32_t small) {
  out->element = *a;
  out->small = small;
}

OUTLINED void field_multiply_fixed(field_pair *out, const field_pair *a,
                                   const fixed_factors *factors) {
  multiply_lane(out, a, &factors->element, 0);
  int64_t columns[FIELD_LIMBS];
  UNROLLED for (int i = 0; i < FIELD_LIMBS; i++) {
    columns[i] = (int64_t)a->limbs[i][1] * factors->small;
  }
  reduce(out, 1, columns);
}

OUTLINED void field_square(field_pair *out, const field_pair *a) {
  ROLLED for (int lane = 0; lane < 2; lane++) {
    int64_t columns[FIELD_LIMBS] = {0};
    UNROLLED for (int i = 0; i < FIELD_LIMBS; i++) {
      UNROLLED for (int j = i; j < FIELD_LIMBS; j++) {
        const int64_t left = a->limbs[i][lane] * (i == j ? 1 : 2);
        columns[(i + j) % FIELD_LIMBS] += term(left, i, a->limbs[j][lane], j);
      }
    }
    reduce(out, lane, columns);
  }
}

#endif
