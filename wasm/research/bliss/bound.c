// All rows of the Gram matrix draw on the same 512 numbers, so one sort serves them all. Each row
// then goes down the sorted list, and takes an entry as often as it holds it, until it has κ.
#include "research/bliss/bound.h"

#include "research/sort/sort.h"
#include "vector/lanes.h"

// Row 511 - i holds the same numbers as row i.
#define ROWS (BLISS_N / 2)
#define SHIFTS (BLISS_N - 1)
// With ‖s‖² below 1800 and κ at most 39, this keeps a row's sum within 16 bits. It is twelve
// deviations out, and a key beyond it is discarded.
#define MAX_CORRELATION 800

typedef struct {
  sort_buffer buffer;
  // The correlations at shifts 1 to 511, from largest to smallest, and the shift of each.
  int16_t values[SHIFTS], shifts[SHIFTS];
  int16_t sums[ROWS];
} workspace;

// Sorts from the largest rank down, and gives the tag.
static int32_t ranked(int32_t rank, int32_t tag) { return -rank * 65536 + (tag & 0xffff); }

static void sort_correlations(workspace *work, const bliss_poly *correlation) {
  for (int32_t k = 1; k <= SHIFTS; k++) {
    work->buffer.values[k - 1] = ranked(correlation->at[k], correlation->at[k]);
  }
  sort_low_halves(work->values, &work->buffer, SHIFTS);
  for (int32_t k = 1; k <= SHIFTS; k++) {
    work->buffer.values[k - 1] = ranked(correlation->at[k], k);
  }
  sort_low_halves(work->shifts, &work->buffer, SHIFTS);
}

// Row i has ‖s‖², its largest entry, once. It has shift k to the left of that if k ≤ i, and to the
// right if k ≤ 511 - i. So it lacks fewer than ROWS shifts, and is full before the list ends.
static void sum_rows(workspace *work, int16_t squared_norm, int16_t weight) {
  for (int16_t i = 0; i < ROWS; i++) {
    work->sums[i] = i + 1;
  }
  const vec zero = vec_splat16(0), both_ends = vec_splat16(BLISS_N + 1);
  for (size_t first = 0; first < ROWS; first += VEC16_LANES) {
    const vec left_end = vec_load(work->sums + first);
    const vec ends[2] = {left_end, vec_sub16(both_ends, left_end)};
    vec sum = vec_splat16(squared_norm), wanted = vec_splat16(weight - 1);
    for (int j = 0; j < ROWS + weight; j++) {
      const vec value = vec_broadcast16(work->values + j),
                shift = vec_broadcast16(work->shifts + j);
      for (int side = 0; side < 2; side++) {
        const vec takes = vec_and(vec_greater16(ends[side], shift), vec_greater16(wanted, zero));
        sum = vec_add16(sum, vec_and(value, takes));
        wanted = vec_add16(wanted, takes);
      }
    }
    vec_store(work->sums + first, sum);
  }
}

OUT_OF_LINE uint32_t bliss_mask_if_over_bound(const bliss_set *set, const bliss_poly *correlation) {
  workspace work;
  sort_correlations(&work, correlation);
  uint32_t is_over = mask_if_negative(MAX_CORRELATION - work.values[0]) |
                     mask_if_negative(MAX_CORRELATION + work.values[SHIFTS - 1]);

  sum_rows(&work, (int16_t)correlation->at[0], (int16_t)set->challenge_weight);
  for (size_t i = 0; i < ROWS; i++) {
    work.buffer.values[i] = work.sums[i];
  }
  sort_low_halves(work.sums, &work.buffer, ROWS);
  int32_t total = 0;
  for (int32_t i = 0; i < set->challenge_weight; i++) {
    total += work.sums[ROWS - 1 - i / 2];
  }
  is_over |= mask_if_negative(set->key_bound - total);
  secret_wipe(&work, sizeof work);
  return is_over;
}
