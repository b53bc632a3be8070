// Expands a seed to random words. Four SHAKE256 instances, over seed ‖ label ‖ instance with both
// numbers as 32-bit little-endian, give a word each in turn. So every back end fills its lanes, and
// all give the same words.
#ifndef CONCLAVE_RING_STREAM_H
#define CONCLAVE_RING_STREAM_H

#include <stddef.h>

#include "keccak/keccak.h"
#include "keccak/sha3.h"

#define STREAM_SEED_BYTES 32
#define STREAM_INSTANCES 4
#define STREAM_BLOCK_WORDS (STREAM_INSTANCES * SHAKE256_RATE / 8)

// The owner wipes it.
typedef struct {
  keccak_lanes states[STREAM_INSTANCES / KECCAK_LANES];
  uint64_t block[STREAM_BLOCK_WORDS];
  size_t used;
} random_stream;

void stream_init(random_stream *stream, const uint8_t seed[STREAM_SEED_BYTES], uint32_t label);
void stream_read(random_stream *stream, uint64_t *words, size_t count);

#endif
