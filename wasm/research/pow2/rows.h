// Products of one row with a strip of eight others, modulo 2^16, for schemes on plain matrices. The
// strip's rows lie `stride` entries apart. Lengths are rounded up to whole vectors.
#ifndef CONCLAVE_POW2_ROWS_H
#define CONCLAVE_POW2_ROWS_H

#include "vector/lanes.h"

#define POW2_STRIP_ROWS 8

VEC_INLINE int sum_of_lanes(vec a) {
  int16_t lanes[VEC16_LANES];
  vec_store(lanes, a);
  int sum = 0;
  for (int i = 0; i < VEC16_LANES; i++) {
    sum += lanes[i];
  }
  return sum;
}

// Adds the row's inner product with each of the strip's to `sums`.
VEC_INLINE void pow2_add_inner_products(int16_t sums[POW2_STRIP_ROWS], const int16_t *row,
                                        const int16_t *strip, int stride, int length) {
  vec partial[POW2_STRIP_ROWS] = {0};
  for (int i = 0; i < length; i += VEC16_LANES) {
    const vec entries = vec_load_shared(row + i);
#pragma GCC unroll 8
    for (int k = 0; k < POW2_STRIP_ROWS; k++) {
      partial[k] = vec_add16(partial[k], vec_mul16(entries, vec_load(strip + k * stride + i)));
    }
  }
#pragma GCC unroll 8
  for (int k = 0; k < POW2_STRIP_ROWS; k++) {
    sums[k] = (int16_t)(sums[k] + sum_of_lanes(partial[k]));
  }
}

// Adds the strip's rows, each times its weight, to one row.
VEC_INLINE void pow2_add_weighted_rows(int16_t *row, const int16_t weights[POW2_STRIP_ROWS],
                                       const int16_t *strip, int stride, int length) {
  vec factors[POW2_STRIP_ROWS];
#pragma GCC unroll 8
  for (int k = 0; k < POW2_STRIP_ROWS; k++) {
    factors[k] = vec_broadcast16(weights + k);
  }
  for (int i = 0; i < length; i += VEC16_LANES) {
    vec total = vec_load(row + i);
#pragma GCC unroll 8
    for (int k = 0; k < POW2_STRIP_ROWS; k++) {
      total = vec_add16(total, vec_mul16(factors[k], vec_load(strip + k * stride + i)));
    }
    vec_store(row + i, total);
  }
}

#endif
