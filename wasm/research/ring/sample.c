#include "research/ring/sample.h"

#include "common/secret.h"
#include "research/ring/search.h"
#include "vector/words.h"

#define BATCH SEARCH_BATCH
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

OUT_OF_LINE void sample_uniform(int64_t *output, size_t count, uint64_t q, random_stream *stream) {
  const uint64_t mask = UINT64_MAX >> __builtin_clzll(q);
  uint64_t words[BATCH];
  for (size_t done = 0; done < count;) {
    stream_read(stream, words, BATCH);
    for (size_t i = 0; i < BATCH && done < count; i++) {
      uint64_t candidate = words[i] & mask, is_kept = (candidate - q) >> 63;
      // Candidates are independent, so this says nothing of those that are kept.
      secret_declassify(&is_kept, sizeof is_kept);
      output[done] = (int64_t)candidate;
      done += is_kept;
    }
  }
  secret_wipe(words, sizeof words);
}

VEC_INLINE vec64 count_bits_by_byte(vec64 a) {
  a -= a >> 1 & EACH_BYTE(0x55);
  a = (a & EACH_BYTE(0x33)) + (a >> 2 & EACH_BYTE(0x33));
  return (a + (a >> 4)) & EACH_BYTE(0x0f);
}

// One count of bits less another is distributed as their sum less k.
OUT_OF_LINE void sample_binomial(int64_t *output, size_t count, uint32_t k, random_stream *stream) {
  struct {
    uint64_t words[BATCH / 4];
    uint8_t sums[BATCH];
  } batch;
  for (size_t done = 0; done < count; done += BATCH) {
    memset(batch.sums, 0, BATCH);
    for (uint32_t bits = 0; bits < k; bits += 8) {
      stream_read(stream, batch.words, BATCH / 4);
      for (size_t i = 0; i < BATCH / 8; i += VEC64_LANES) {
        vec64 sums = count_bits_by_byte(vec64_load(batch.words + i)) +
                     count_bits_by_byte(vec64_load(batch.words + BATCH / 8 + i));
        vec64_store(batch.sums + 8 * i, vec64_load(batch.sums + 8 * i) + sums);
      }
    }
    for (size_t i = 0; i < BATCH; i++) {
      output[done + i] = (int64_t)batch.sums[i] - k;
    }
  }
  secret_wipe(&batch, sizeof batch);
}

// Makes each of a batch of totals 4·total + a sample, whose sign is the top bit of its word.
VEC_INLINE void append_samples(int64_t *totals, const uint32_t *magnitudes, const uint64_t *signs) {
  for (size_t i = 0; i < BATCH; i += VEC64_LANES) {
    const vec64 sign = -(vec64_load(signs + i) >> 63);
    const vec64 sample = (vec64_load_widened(magnitudes + i) ^ sign) - sign;
    vec64_store(totals + i, (vec64_load(totals + i) << 2) + sample);
  }
}

// Word i gives sample i the low 63 bits of its draw, and word BATCH + i the high 63 and its sign.
// The magnitude is the number of entries above that draw.
OUT_OF_LINE void sample_gaussian(int64_t *output, size_t count, const gaussian *g,
                                 random_stream *stream) {
  struct {
    uint64_t words[2 * BATCH];
    uint32_t magnitudes[BATCH];
  } batch;
  table_search top, later;
  search_init(&top, &g->top);
  if (g->steps > 0) {
    search_init(&later, &g->step);
  }
  memset(output, 0, count * sizeof *output);
  for (size_t done = 0; done < count; done += BATCH) {
    for (uint32_t step = 0; step <= g->steps; step++) {
      stream_read(stream, batch.words, 2 * BATCH);
      search_count_above(batch.magnitudes, step == 0 ? &top : &later, batch.words);
      append_samples(output + done, batch.magnitudes, batch.words + BATCH);
    }
  }
  secret_wipe(&batch, sizeof batch);
}
