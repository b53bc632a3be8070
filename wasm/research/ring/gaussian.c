// Builds the tables in fixed point. Everything here is public.
#include "research/ring/gaussian.h"

#include "research/ring/fixed.h"
#include "vector/vector.h"

#define STEP_VARIANCE 81

// The 63 bits that end `place` bits after the point.
static uint64_t bits_ending_at(fixed a, int place) {
  uint64_t bits = 0;
  for (int last = FIXED_FRACTION_BITS - place, bit = last + 62; bit >= last; bit--) {
    bits = bits << 1 | (a.limbs[bit / 32] >> bit % 32 & 1);
  }
  return bits;
}

// The weights base^(k²) for k = 1, 2, ..., each from the one before.
typedef struct {
  fixed weight, ratio, base_squared;
} weights;

static fixed next_weight(weights *w) {
  w->weight = fixed_multiply(w->weight, w->ratio);
  w->ratio = fixed_multiply(w->ratio, w->base_squared);
  return w->weight;
}

OUT_OF_LINE static void fill_table(gaussian_table *table, fixed variance) {
  const fixed base = fixed_gaussian_base(variance);
  const weights first = {fixed_whole(1), base, fixed_multiply(base, base)};
  fixed tail = fixed_whole(0);
  for (weights w = first; fixed_is_positive(w.weight);) {
    tail = fixed_add_multiple(tail, 2, next_weight(&w));
  }
  const fixed scale = fixed_reciprocal(fixed_add_multiple(tail, 1, fixed_whole(1)));
  weights w = first;
  for (table->count = 0; table->count < GAUSSIAN_MAX_ENTRIES; table->count++) {
    const fixed chance = fixed_multiply(tail, scale);
    const uint64_t low = bits_ending_at(chance, 126), high = bits_ending_at(chance, 63);
    if ((low | high) == 0) {
      return;
    }
    table->entries[table->count].low = low;
    table->entries[table->count].high = high;
    tail = fixed_add_multiple(tail, -2, next_weight(&w));
  }
}

void gaussian_init(gaussian *g, uint64_t numerator, uint32_t denominator) {
  const fixed sigma = fixed_divide(fixed_whole(numerator), denominator);
  fixed variance = fixed_multiply(sigma, sigma);
  // A step turns a variance v into 16v + 81. Undo as many as leave at least 81.
  for (g->steps = 0; !fixed_is_below(variance, fixed_whole(17 * STEP_VARIANCE)); g->steps++) {
    variance = fixed_divide(fixed_add_multiple(variance, -1, fixed_whole(STEP_VARIANCE)), 16);
  }
  fill_table(&g->top, variance);
  if (g->steps > 0) {
    fill_table(&g->step, fixed_whole(STEP_VARIANCE));
  }
}
