#include "research/bike/poly.h"

#include "vector/words.h"

#define BLOCK_VECTORS 8
#define BLOCK_WORDS (BLOCK_VECTORS * VEC64_LANES)
#define UNROLLED _Pragma("GCC unroll 8")

void bike_trim(bike_poly *a, uint32_t r) {
  a->words[r / 64] &= ((uint64_t)1 << r % 64) - 1;
  for (size_t i = r / 64 + 1; i < bike_span(r); i++) {
    a->words[i] = 0;
  }
}

uint32_t bike_poly_from_bytes(bike_poly *a, const uint8_t *bytes, uint32_t r) {
  a->words[r / 64] = 0;
  memcpy(a->words, bytes, bike_poly_bytes(r));
  bike_trim(a, r);
  return bytes[r / 8] >> r % 8;
}

// A position is a block's number, and a block in which one bit is set. So a single comparison
// serves a whole block.
OUT_OF_LINE void bike_poly_from_positions(bike_poly *a, const uint32_t *positions, uint32_t count,
                                          uint32_t first, uint32_t r) {
  static const uint64_t lane_numbers[4] = {0, 1, 2, 3};
  // Two numbers are equal if their difference is below this. For why it is volatile, see
  // vec_splat16.
  static const volatile uint64_t one_in_memory = 1;
  const vec64 one = vec64_splat(one_in_memory);
  struct {
    vec64 number, bits[BLOCK_VECTORS];
  } blocks[BIKE_MAX_ERROR_WEIGHT];
  for (uint32_t j = 0; j < count; j++) {
    // A position below `first` wraps round to a block that does not exist.
    const uint32_t position = positions[j] - first;
    const vec64 bit = vec64_splat((uint64_t)1 << position % 64);
    const vec64 word = vec64_splat(position / 64 % BLOCK_WORDS) ^ vec64_load(lane_numbers);
    blocks[j].number = vec64_splat(position / 64 / BLOCK_WORDS);
    UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
      blocks[j].bits[v] = bit & vec64_below(word ^ vec64_splat(v * VEC64_LANES), one);
    }
  }
  for (size_t number = 0; number * BLOCK_WORDS < bike_span(r); number++) {
    vec64 sum[BLOCK_VECTORS] = {0};
    for (uint32_t j = 0; j < count; j++) {
      const vec64 is_here = vec64_below(blocks[j].number ^ vec64_splat(number), one);
      UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) { sum[v] |= is_here & blocks[j].bits[v]; }
    }
    UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
      vec64_store(a->words + number * BLOCK_WORDS + v * VEC64_LANES, sum[v]);
    }
  }
  bike_trim(a, r);
  secret_wipe(blocks, count * sizeof blocks[0]);
}

uint32_t bike_weight(const bike_poly *a, uint32_t r) {
  uint32_t weight = 0;
  for (size_t i = 0; i < bike_span(r); i++) {
    weight += (uint32_t)__builtin_popcountll(a->words[i]);
  }
  return weight;
}

void bike_add(bike_poly *sum, const bike_poly *addend, uint32_t r) {
  for (size_t i = 0; i < bike_span(r); i += VEC64_LANES) {
    vec64_store(sum->words + i, vec64_load(sum->words + i) ^ vec64_load(addend->words + i));
  }
}
