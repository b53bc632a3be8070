#include "research/round5/matrix.h"

#include "research/pow2/rows.h"

_Static_assert(ROUND5_MAX_WIDTH == POW2_STRIP_ROWS, "A secret must be one strip.");

OUT_OF_LINE void round5_row_times(const round5_parameters *set, int16_t product[ROUND5_MAX_WIDTH],
                                  const int16_t *row, const round5_matrix *secret) {
  memset(product, 0, ROUND5_MAX_WIDTH * sizeof *product);
  pow2_add_inner_products(product, row, (const int16_t *)secret->columns, ROUND5_PADDED_D, set->d);
}

OUT_OF_LINE static void add_weighted_rows(int16_t *sum, const int16_t *weights,
                                          const int16_t *strip, int d) {
  pow2_add_weighted_rows(sum, weights, strip, ROUND5_PADDED_D, d);
}

// Each strip is copied, so that its rows are aligned and lie a fixed way apart. What the last one
// keeps of the one before meets only the secret's zeros.
OUT_OF_LINE void round5_transpose_times(const round5_parameters *set, round5_matrix *product,
                                        const round5_square *a, const round5_matrix *secret) {
  _Alignas(vec) int16_t strip[POW2_STRIP_ROWS * ROUND5_PADDED_D] = {0};
  memset(product, 0, sizeof *product);
  for (int first = 0; first < set->d; first += POW2_STRIP_ROWS) {
    for (int row = 0; row < POW2_STRIP_ROWS && first + row < set->d; row++) {
      memcpy(strip + row * ROUND5_PADDED_D, a->pool + a->row_starts[first + row],
             (size_t)set->d * sizeof *strip);
    }
    for (int k = 0; k < set->width; k++) {
      add_weighted_rows(product->columns[k], secret->columns[k] + first, strip, set->d);
    }
  }
}
