// Hands a stream out by the bit, so that a sampler pays for no more randomness than it uses.
#ifndef BENCH_SAMPLERS_COINS_H
#define BENCH_SAMPLERS_COINS_H

#include "research/ring/stream.h"

#define COINS_WORDS 16

// Start it as {.stream = ...}.
typedef struct {
  random_stream *stream;
  uint64_t words[COINS_WORDS], bits;
  uint32_t words_left, bits_left;
} coins;

static inline uint64_t draw_word(coins *source) {
  if (source->words_left == 0) {
    stream_read(source->stream, source->words, COINS_WORDS);
    source->words_left = COINS_WORDS;
  }
  return source->words[--source->words_left];
}

// From 0 to 63 of them.
static inline uint64_t draw_bits(coins *source, uint32_t count) {
  uint64_t value = 0;
  if (source->bits_left < count) {
    count -= source->bits_left;
    value = source->bits << count;
    source->bits = draw_word(source);
    source->bits_left = 64;
  }
  value |= source->bits & ((UINT64_C(1) << count) - 1);
  source->bits >>= count;
  source->bits_left -= count;
  return value;
}

// Uniform in [0, bound).
static inline uint32_t draw_below(coins *source, uint32_t bound) {
  const uint32_t bits = bound > 1 ? 32 - (uint32_t)__builtin_clz(bound - 1) : 0;
  uint32_t value;
  do {
    value = (uint32_t)draw_bits(source, bits);
  } while (value >= bound);
  return value;
}

// Uniform in [0, 1).
static inline double draw_fraction(coins *source) {
  return (double)(int64_t)draw_bits(source, 53) * 0x1p-53;
}

static inline int64_t with_random_sign(coins *source, uint32_t magnitude) {
  return (1 - 2 * (int64_t)draw_bits(source, 1)) * magnitude;
}

#endif
