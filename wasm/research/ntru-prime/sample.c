#include "research/ntru-prime/field.h"
#include "research/ntru-prime/poly.h"
#include "research/sort/sort.h"

VEC_INLINE uint32_t word_at(const void *random, int i) {
  uint32_t word;
  memcpy(&word, (const uint8_t *)random + 4 * i, sizeof word);
  return word;
}

OUT_OF_LINE void prime_sample_small(const prime_ring *ring, prime_poly *a, const void *random) {
  *a = (prime_poly){0};
  for (int i = 0, p = ring->p; i < p; i++) {
    a->at[i] = (int16_t)(((word_at(random, i) & 0x3fffffff) * 3 >> 30) - 1);
  }
}

// The two low bits of each word become a digit, 0 or 2 in the first `weight` words and 1 in the
// rest. Sorting shuffles them. The words are unsigned and the sorter is not, hence the top bit.
OUT_OF_LINE void prime_sample_short(const prime_ring *ring, prime_poly *a, const void *random) {
  const int p = ring->p, weight = ring->weight;
  sort_buffer buffer;
  for (int i = 0; i < weight; i++) {
    buffer.values[i] = (int32_t)((word_at(random, i) & ~1u) ^ 0x80000000);
  }
  for (int i = weight; i < p; i++) {
    buffer.values[i] = (int32_t)((word_at(random, i) & ~3u) ^ 0x80000001);
  }
  *a = (prime_poly){0};
  sort_low_halves(a->at, &buffer, p);
  for (int i = 0; i < p; i++) {
    a->at[i] = (int16_t)((a->at[i] & 3) - 1);
  }
  secret_wipe(&buffer, sizeof buffer);
}

OUT_OF_LINE void prime_sample_uniform(const prime_ring *ring, prime_poly *a, const void *random) {
  const divisor q = divisor_of((uint32_t)ring->q);
  *a = (prime_poly){0};
  for (int i = 0, p = ring->p; i < p; i++) {
    uint32_t word = word_at(random, i);
    a->at[i] = (int16_t)(divide(&word, q) - (q.value >> 1));
  }
}
