#include "research/round5/matrix.h"

#include "vector/lanes.h"

#define WIDTH ROUND5_MAX_WIDTH
#define EACH_COLUMN(k) _Pragma("GCC unroll 8") for (int k = 0; k < WIDTH; k++)

// How many rows of A are added to a column at once.
#define STRIP_ROWS 8

OUT_OF_LINE void round5_row_times(const round5_parameters *set, int16_t product[WIDTH],
                                  const int16_t *row, const round5_matrix *secret) {
  vec sums[WIDTH];
  EACH_COLUMN(k) { sums[k] = vec_zero(); }
  for (int i = 0, d = set->d; i < d; i += VEC16_LANES) {
    const vec entries = vec_load_shared(row + i);
    EACH_COLUMN(k) {
      sums[k] = vec_add16(sums[k], vec_mul16(entries, vec_load(secret->columns[k] + i)));
    }
  }
  int16_t lanes[WIDTH][VEC16_LANES];
  EACH_COLUMN(k) { vec_store(lanes[k], sums[k]); }
  EACH_COLUMN(k) {
    int16_t sum = 0;
    for (int lane = 0; lane < VEC16_LANES; lane++) {
      sum = (int16_t)(sum + lanes[k][lane]);
    }
    product[k] = sum;
  }
}

OUT_OF_LINE static void add_weighted_rows(int16_t *sum, const int16_t weights[STRIP_ROWS],
                                          const int16_t (*strip)[ROUND5_PADDED_D], int d) {
  vec factors[STRIP_ROWS];
#pragma GCC unroll 8
  for (int row = 0; row < STRIP_ROWS; row++) {
    factors[row] = vec_broadcast16(weights + row);
  }
  for (int i = 0; i < d; i += VEC16_LANES) {
    vec total = vec_load(sum + i);
#pragma GCC unroll 8
    for (int row = 0; row < STRIP_ROWS; row++) {
      total = vec_add16(total, vec_mul16(factors[row], vec_load(strip[row] + i)));
    }
    vec_store(sum + i, total);
  }
}

// Each strip is copied, so that its rows are aligned and lie a fixed way apart. What the last one
// keeps of the one before meets only the secret's zeros.
OUT_OF_LINE void round5_transpose_times(const round5_parameters *set, round5_matrix *product,
                                        const round5_square *a, const round5_matrix *secret) {
  _Alignas(vec) int16_t strip[STRIP_ROWS][ROUND5_PADDED_D] = {0};
  memset(product, 0, sizeof *product);
  for (int first = 0; first < set->d; first += STRIP_ROWS) {
    for (int row = 0; row < STRIP_ROWS && first + row < set->d; row++) {
      memcpy(strip[row], a->pool + a->row_starts[first + row], (size_t)set->d * sizeof *a->pool);
    }
    for (int k = 0; k < set->width; k++) {
      add_weighted_rows(product->columns[k], secret->columns[k] + first,
                        (const int16_t (*)[ROUND5_PADDED_D])strip, set->d);
    }
  }
}
