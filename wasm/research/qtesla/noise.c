#include "research/qtesla/noise.h"

#include "common/secret.h"
#include "research/ring/search.h"

#define N QTESLA_N
// Each half of a polynomial has a domain of its own.
#define CHUNKS 2
// The specification's table has 62 bits, and so reaches this far.
#define MAX_MAGNITUDE 77

OUT_OF_LINE static const table_search *load_search(void) {
  static gaussian noise;
  static table_search search;
  if (noise.top.count == 0) {
    gaussian_init(&noise, 17, 2);
    noise.top.count = MAX_MAGNITUDE;
    search_init(&search, &noise.top);
  }
  return &search;
}

// A draw is two 32-bit words: the sign and 31 high bits, then 31 low ones. It is compared with the
// table as one number. The submitters' code gives the borrow between the two words the wrong sign,
// which changes one sample in 2^25.
OUT_OF_LINE void qtesla_draw_noise(int8_t noise[N], const uint8_t seed[QTESLA_SEED_BYTES],
                                   uint32_t attempt) {
  const table_search *search = load_search();
  struct {
    qtesla_input inputs[CHUNKS];
    uint32_t draws[N][2], magnitudes[SEARCH_BATCH];
    uint64_t halves[2 * SEARCH_BATCH];
  } work;
  hash_queue queue;
  hash_queue_init(&queue);
  for (uint32_t chunk = 0; chunk < CHUNKS; chunk++) {
    hash_queue_add(&queue,
                   qtesla_expansion(&work.inputs[chunk], work.draws[chunk * N / CHUNKS],
                                    sizeof work.draws / CHUNKS, seed, attempt << 8 | chunk));
  }
  hash_queue_finish(&queue);

  // Our table holds tails where the specification's holds heads, so each draw is complemented.
  memset(work.halves, 0xff, sizeof work.halves);
  for (size_t first = 0; first < N; first += SEARCH_BATCH) {
    for (size_t i = 0; i < SEARCH_BATCH; i++) {
      const uint32_t *draw = work.draws[first + i];
      work.halves[SEARCH_BATCH + i] = ~((uint64_t)draw[0] << 32 | draw[1] << 1);
    }
    search_count_above(work.magnitudes, search, work.halves);
    for (size_t i = 0; i < SEARCH_BATCH; i++) {
      const uint32_t sign = secret_barrier(0u - (work.draws[first + i][0] >> 31));
      noise[first + i] = (int8_t)((work.magnitudes[i] ^ sign) - sign);
    }
  }
  secret_wipe(&work, sizeof work);
}

// Over the magnitudes that exceed `level`, sums their excess, or only counts them.
VEC_INLINE uint32_t sum_above(const int16_t magnitudes[N], uint32_t level, bool is_counting) {
  const vec levels = vec_splat16((int16_t)level);
  vec sums = vec_splat16(0);
  for (size_t i = 0; i < N; i += VEC16_LANES) {
    const vec some = vec_load(magnitudes + i), is_above = vec_greater16(some, levels);
    sums = vec_sub16(sums, is_counting ? is_above : vec_and(is_above, vec_sub16(levels, some)));
  }
  uint16_t lanes[VEC16_LANES];
  vec_store(lanes, sums);
  uint32_t sum = 0;
  for (size_t i = 0; i < VEC16_LANES; i++) {
    sum += lanes[i];
  }
  return sum;
}

// Nothing is sorted. With m the h-th largest magnitude, the sum is h·m and all that exceeds m. The
// search for m stops at 31, which is already too large.
OUT_OF_LINE bool qtesla_is_small(const int8_t noise[N]) {
  int16_t magnitudes[N];
  for (size_t i = 0; i < N; i++) {
    magnitudes[i] = noise[i];
  }
  const vec zero = vec_splat16(0), one = vec_splat16(1);
  for (size_t i = 0; i < N; i += VEC16_LANES) {
    const vec some = vec_load(magnitudes + i);
    vec_store(magnitudes + i, vec_mul16(some, vec_or(vec_greater16(zero, some), one)));
  }
  uint32_t m = 0;
  for (uint32_t bit = 16; bit > 0; bit >>= 1) {
    m += bit & (secret_barrier((sum_above(magnitudes, m + bit - 1, true) - QTESLA_H) >> 31) - 1);
  }
  const uint32_t sum = QTESLA_H * m + sum_above(magnitudes, m, false);
  uint32_t is_large = secret_barrier((QTESLA_KEY_BOUND - sum) >> 31);
  secret_declassify(&is_large, sizeof is_large);
  secret_wipe(magnitudes, sizeof magnitudes);
  return !is_large;
}

void qtesla_poly_from_noise(qtesla_poly *p, const int8_t noise[N]) {
  for (size_t i = 0; i < N; i++) {
    p->at[i] = (uint32_t)(QTESLA_Q + noise[i]);
  }
}
