// A bit's counter is the number of its parity checks that fail. All r counters are kept bit-sliced,
// as the sum of the syndrome's rotations by each position of the key, as in Chou's QcBits.
#include "research/bike/decode.h"

#include "vector/funnel.h"
#include "vector/words.h"

#define ITERATIONS 5
// How far below the threshold a counter makes its bit gray: τ.
#define GRAY_GAP 3
#define COUNTER_BITS 8
#define ROTATIONS_AT_ONCE 4
// In words: the longest stride of a rotation, which is a power of 4.
#define MAX_STRIDE 256
#define UNROLLED _Pragma("GCC unroll 8")

// The syndrome twice over, so that a rotation is a window. Zeros follow, as far as strides reach.
typedef struct {
  _Alignas(32) uint64_t words[4 * MAX_STRIDE + BIKE_POLY_WORDS];
} doubled_syndrome;

// Plane k holds bit k of every counter.
typedef struct {
  bike_poly planes[COUNTER_BITS];
} counters;

static void double_syndrome(doubled_syndrome *doubled, const bike_poly *syndrome, uint32_t r) {
  memset(doubled, 0, sizeof *doubled);
  memcpy(doubled->words, syndrome->words, bike_span(r) * sizeof(uint64_t));
  for (size_t i = 0; i <= r / 64; i++) {
    doubled->words[r / 64 + i] |= syndrome->words[i] << r % 64;
    doubled->words[r / 64 + i + 1] |= syndrome->words[i] >> (64 - r % 64);
  }
}

// Moves words down by `digit` strides, having read all four choices. `to` may be `from`.
VEC_INLINE void shift_words(uint64_t *to, const uint64_t *from, size_t count, size_t stride,
                            uint32_t digit) {
  vec64 chosen[4];
  UNROLLED for (uint32_t k = 0; k < 4; k++) {
    chosen[k] = vec64_below(vec64_splat(digit ^ k), vec64_splat(1));
  }
  for (const uint64_t *end = from + count; from < end; from += 4, to += 4) {
    UNROLLED for (size_t i = 0; i < 4; i += VEC64_LANES) {
      vec64 sum = {0};
      UNROLLED for (size_t k = 0; k < 4; k++) {
        sum |= chosen[k] & vec64_load(from + i + k * stride);
      }
      vec64_store(to + i, sum);
    }
  }
}

// Bit j of the result is bit j + position of the syndrome. A barrel shifter moves whole words, by
// one base-4 digit of the distance at a time, and keeps as many as the later digits can reach.
OUT_OF_LINE static void rotate(bike_poly *rotated, const doubled_syndrome *doubled,
                               uint64_t *window, uint32_t position, uint32_t r) {
  const size_t span = bike_span(r);
  const uint64_t *from = doubled->words;
  UNROLLED for (int bit = 8; bit >= 0; bit -= 2) {
    const size_t stride = (size_t)1 << bit;
    if (stride < MAX_STRIDE || r / 64 >= MAX_STRIDE) {
      shift_words(window, from, span + stride / 4 * 4 + 4, stride, position / 64 >> bit & 3);
      from = window;
    }
  }
  for (size_t first = 0; first < span; first += 4) {
    UNROLLED for (size_t i = first; i < first + 4; i += VEC64_LANES) {
      const vec64 low = vec64_load(window + i), high = vec64_load(window + i + 1);
      vec64_store(rotated->words + i, vec64_funnel(low, high, position % 64));
    }
  }
}

// Adds two bits to one bit of a counter, and returns the carry.
VEC_INLINE vec64 add_bits(uint64_t *plane, vec64 a, vec64 b) {
  const vec64 before = vec64_load(plane), either = a ^ b;
  vec64_store(plane, before ^ either);
  return (a & b) | (before & either);
}

static void add_rotations(counters *sums, const bike_poly rows[ROTATIONS_AT_ONCE], uint32_t r) {
  for (size_t i = 0; i < bike_span(r); i += VEC64_LANES) {
    vec64 twos[2];
    UNROLLED for (size_t k = 0; k < 2; k++) {
      twos[k] = add_bits(sums->planes[0].words + i, vec64_load(rows[2 * k].words + i),
                         vec64_load(rows[2 * k + 1].words + i));
    }
    vec64 carry = add_bits(sums->planes[1].words + i, twos[0], twos[1]);
    UNROLLED for (size_t k = 2; k < COUNTER_BITS; k++) {
      carry = add_bits(sums->planes[k].words + i, carry, (vec64){0});
    }
  }
}

// Marks the counters that are at least the threshold: those that it can be taken from with no
// borrow.
OUT_OF_LINE static void mark(bike_poly *marks, const counters *sums, uint32_t threshold,
                             uint32_t r) {
  vec64 bits[COUNTER_BITS];
  UNROLLED for (size_t k = 0; k < COUNTER_BITS; k++) {
    bits[k] = vec64_below(vec64_splat(0), vec64_splat(threshold >> k & 1));
  }
  for (size_t i = 0; i < bike_span(r); i += VEC64_LANES) {
    vec64 borrow = {0};
    UNROLLED for (size_t k = 0; k < COUNTER_BITS; k++) {
      borrow = (bits[k] & borrow) | (~vec64_load(sums->planes[k].words + i) & (bits[k] | borrow));
    }
    vec64_store(marks->words + i, ~borrow);
  }
  bike_trim(marks, r);
}

// For one half of the error, marks the bits whose counters reach the threshold, and, unless `gray`
// is null, those that just miss it.
OUT_OF_LINE static void find_suspects(const bike_set *set, bike_poly *black, bike_poly *gray,
                                      const bike_poly *syndrome, const bike_check *check,
                                      uint32_t threshold) {
  const uint32_t r = set->r;
  struct {
    doubled_syndrome doubled;
    uint64_t window[MAX_STRIDE + BIKE_POLY_WORDS];
    bike_poly rows[ROTATIONS_AT_ONCE];
    counters sums;
  } work;
  double_syndrome(&work.doubled, syndrome, r);
  memset(&work.sums, 0, sizeof work.sums);
  for (uint32_t first = 0; first < set->key_weight; first += ROTATIONS_AT_ONCE) {
    for (uint32_t k = 0; k < ROTATIONS_AT_ONCE; k++) {
      if (first + k < set->key_weight) {
        rotate(&work.rows[k], &work.doubled, work.window, check->positions[first + k], r);
      } else {
        memset(&work.rows[k], 0, sizeof work.rows[k]);
      }
    }
    add_rotations(&work.sums, work.rows, r);
  }
  mark(black, &work.sums, threshold, r);
  if (gray) {
    mark(gray, &work.sums, threshold - GRAY_GAP, r);
    bike_add(gray, black, r);
  }
  secret_wipe(&work, sizeof work);
}

// Finds the quotient a bit at a time, since the time of a division can depend on its operands.
static uint32_t threshold_for(const bike_set *set, const bike_poly *syndrome) {
  const uint64_t weight = bike_weight(syndrome, set->r);
  const uint64_t scaled = set->threshold_base + set->threshold_slope * weight;
  uint32_t threshold = (set->key_weight + 1) / 2;
  for (uint32_t bit = 1 << (COUNTER_BITS - 1); bit > 0; bit >>= 1) {
    const uint64_t left = scaled - (uint64_t)(threshold + bit) * BIKE_THRESHOLD_SCALE;
    threshold += bit & (secret_barrier((uint32_t)(left >> 63)) - 1);
  }
  return threshold;
}

typedef struct {
  bike_poly syndrome, product;
  bike_poly flips[2], black[2], gray[2];
} decoder;

static void flip(const bike_set *set, decoder *state, bike_poly error[2], const bike_poly flips[2],
                 const bike_check key[2]) {
  for (size_t half = 0; half < 2; half++) {
    bike_add(&error[half], &flips[half], set->r);
    bike_multiply(&state->product, &flips[half], &key[half].poly, set->r);
    bike_add(&state->syndrome, &state->product, set->r);
  }
}

// Flips those of the doubted bits for which a clear majority of the checks fail.
static void reconsider(const bike_set *set, decoder *state, bike_poly error[2],
                       const bike_poly doubted[2], const bike_check key[2]) {
  const uint32_t majority = (set->key_weight + 1) / 2 + 1;
  for (size_t half = 0; half < 2; half++) {
    find_suspects(set, &state->flips[half], NULL, &state->syndrome, &key[half], majority);
    for (size_t i = 0; i < bike_span(set->r); i++) {
      state->flips[half].words[i] &= doubted[half].words[i];
    }
  }
  flip(set, state, error, state->flips, key);
}

uint32_t bike_decode(const bike_set *set, bike_poly error[2], const bike_poly *c0,
                     const bike_check key[2]) {
  decoder state;
  memset(error, 0, 2 * sizeof *error);
  bike_multiply(&state.syndrome, c0, &key[0].poly, set->r);
  for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
    const uint32_t threshold = threshold_for(set, &state.syndrome);
    for (size_t half = 0; half < 2; half++) {
      bike_poly *gray = iteration == 1 ? &state.gray[half] : NULL;
      find_suspects(set, &state.black[half], gray, &state.syndrome, &key[half], threshold);
    }
    flip(set, &state, error, state.black, key);
    if (iteration == 1) {
      reconsider(set, &state, error, state.black, key);
      reconsider(set, &state, error, state.gray, key);
    }
  }
  const uint32_t has_failed = secret_mask_if_nonzero(bike_weight(&state.syndrome, set->r));
  secret_wipe(&state, sizeof state);
  return has_failed;
}
