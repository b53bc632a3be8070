// Batcher's bitonic sort, on a table whose rows are vectors. The order runs down each column and
// then on to the next, so that all but a few layers compare whole rows and need no shuffle.
//
// To merge two sorted runs, each place is compared with its mirror image. Each half then takes
// comparisons at half its length, a quarter of it, and so on down to 1.
#include "research/sort/sort.h"

#include <stdbool.h>

#include "vector/lanes.h"

#define LANES VEC32_LANES
#define MIN_ROWS 4

VEC_INLINE vec load_row(const int32_t *table, int row) { return vec_load(table + row * LANES); }

VEC_INLINE void store_row(int32_t *table, int row, vec a) { vec_store(table + row * LANES, a); }

// Two layers on four rows, given in ascending order.
VEC_INLINE void order_four(int32_t *table, int i, int j, int k, int l, bool mirrored) {
  vec a = load_row(table, i), b = load_row(table, j);
  vec c = load_row(table, k), d = load_row(table, l);
  vec_order32(&a, mirrored ? &d : &c);
  vec_order32(&b, mirrored ? &c : &d);
  vec_order32(&a, &b);
  vec_order32(&c, &d);
  store_row(table, i, a);
  store_row(table, j, b);
  store_row(table, k, c);
  store_row(table, l, d);
}

// The layers that sort each bitonic run of `run` rows, for the runs that start before `used`.
OUT_OF_LINE static void finish_runs(int32_t *table, int used, int run) {
  for (; run >= 4; run >>= 2) {
    const int step = run >> 2;
    for (int start = 0; start < used; start += run) {
      for (int i = start; i < start + step; i++) {
        order_four(table, i, i + step, i + 2 * step, i + 3 * step, false);
      }
    }
  }
  for (int i = 0; run == 2 && i < used; i += 2) {
    vec a = load_row(table, i), b = load_row(table, i + 1);
    vec_order32(&a, &b);
    store_row(table, i, a);
    store_row(table, i + 1, b);
  }
}

// Rows from `used` on hold only padding, which is greatest and so stays where it is.
static void sort_columns(int32_t *table, int rows, int used) {
  finish_runs(table, used, 2);
  for (int run = 4; run <= rows; run *= 2) {
    const int step = run >> 2;
    for (int start = 0; start < used; start += run) {
      for (int i = start, last = start + run - 1; i < start + step; i++, last--) {
        order_four(table, i, i + step, last - step, last, true);
      }
    }
    finish_runs(table, used, step);
  }
}

// All ones in the lanes whose number has this bit.
static vec lanes_with(int bit) {
  int32_t mask[LANES];
  for (int lane = 0; lane < LANES; lane++) {
    mask[lane] = lane & bit ? -1 : 0;
  }
  return vec_load(mask);
}

// The layers that cross columns, in a merge of runs that together fill `width` of them.
static void merge_across(int32_t *table, int rows, int width) {
  const vec later_run = lanes_with(width >> 1);
  for (int i = 0, mirror = rows - 1; i < mirror; i++, mirror--) {
    vec low = load_row(table, i), high = vec_flip_lanes32(load_row(table, mirror), width - 1);
    vec_order32(&low, &high);
    store_row(table, i, vec_select(later_run, high, low));
    store_row(table, mirror, vec_flip_lanes32(vec_select(later_run, low, high), width - 1));
  }
  for (int distance = width >> 2; distance > 0; distance >>= 1) {
    const vec later = lanes_with(distance);
    for (int i = 0; i < rows; i++) {
      vec low = load_row(table, i), high = vec_flip_lanes32(low, distance);
      vec_order32(&low, &high);
      store_row(table, i, vec_select(later, high, low));
    }
  }
}

OUT_OF_LINE void sort_low_halves(int16_t *sorted, sort_buffer *buffer, int count) {
  int32_t *table = buffer->values;
  int rows = MIN_ROWS;
  while (rows * LANES < count) {
    rows *= 2;
  }
  for (int i = count; i < rows * LANES; i++) {
    table[i] = INT32_MAX;
  }

  sort_columns(table, rows, (count + LANES - 1) / LANES);
  for (int width = 2; width <= LANES; width *= 2) {
    merge_across(table, rows, width);
    finish_runs(table, rows, rows);
  }

  for (int column = 0; count > 0; column++, count -= rows, sorted += rows) {
    const int height = count < rows ? count : rows;
    for (int row = 0; row < height; row++) {
      sorted[row] = (int16_t)table[row * LANES + column];
    }
  }
}
