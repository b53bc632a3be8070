#include "research/ring/stream.h"

#include <string.h>

#define SEED_WORDS (STREAM_SEED_BYTES / 8)
#define RATE_WORDS (SHAKE256_RATE / 8)

void stream_init(random_stream *stream, const uint8_t seed[STREAM_SEED_BYTES], uint32_t label) {
  memset(stream->states, 0, sizeof stream->states);
  for (size_t instance = 0; instance < STREAM_INSTANCES; instance++) {
    keccak_lanes *states = &stream->states[instance / KECCAK_LANES];
    const size_t lane = instance % KECCAK_LANES;
    for (size_t i = 0; i < SEED_WORDS; i++) {
      memcpy(&states->words[i][lane], seed + 8 * i, 8);
    }
    states->words[SEED_WORDS][lane] = label | (uint64_t)instance << 32;
    states->words[SEED_WORDS + 1][lane] = SHAKE_SUFFIX;
    states->words[RATE_WORDS - 1][lane] = UINT64_C(1) << 63;
  }
  stream->used = STREAM_BLOCK_WORDS;
}

static void refill(random_stream *stream) {
  for (size_t first = 0; first < STREAM_INSTANCES; first += KECCAK_LANES) {
    keccak_lanes *states = &stream->states[first / KECCAK_LANES];
    keccak_permute_lanes(states);
    for (size_t i = 0; i < RATE_WORDS; i++) {
      memcpy(stream->block + STREAM_INSTANCES * i + first, states->words[i], sizeof(vec64));
    }
  }
  stream->used = 0;
}

OUT_OF_LINE void stream_read(random_stream *stream, uint64_t *words, size_t count) {
  while (count > 0) {
    if (stream->used == STREAM_BLOCK_WORDS) {
      refill(stream);
    }
    size_t left = STREAM_BLOCK_WORDS - stream->used, taken = count < left ? count : left;
    memcpy(words, stream->block + stream->used, taken * sizeof *words);
    stream->used += taken;
    words += taken;
    count -= taken;
  }
}
