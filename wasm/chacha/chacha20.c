// Each lane computes a block of its own, so the rounds move nothing between lanes.
#include "chacha/chacha20.h"

#include <string.h>

#define COUNTER 12
#define EACH_WORD(i) _Pragma("GCC unroll 16") for (int i = 0; i < 16; i++)

VEC_INLINE void mix(row32 x[16], int sum, int addend, int rotated, int bits) {
  x[sum] += x[addend];
  x[rotated] = row32_rotate(x[rotated] ^ x[sum], bits);
}

VEC_INLINE void quarter_round(row32 x[16], int a, int b, int c, int d) {
  mix(x, a, b, d, 16);
  mix(x, c, d, b, 12);
  mix(x, a, b, d, 8);
  mix(x, c, d, b, 7);
}

static OUT_OF_LINE void refill(chacha20 *self) {
  static const uint32_t lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  row32 x[16], offsets;
  memcpy(&offsets, lane_numbers, sizeof offsets);
  EACH_WORD(i) { x[i] = row32_splat(self->input[i]); }
  x[COUNTER] += offsets;

  _Pragma("GCC unroll 1") for (int round = 0; round < 20; round += 2) {
    quarter_round(x, 0, 4, 8, 12);
    quarter_round(x, 1, 5, 9, 13);
    quarter_round(x, 2, 6, 10, 14);
    quarter_round(x, 3, 7, 11, 15);
    quarter_round(x, 0, 5, 10, 15);
    quarter_round(x, 1, 6, 11, 12);
    quarter_round(x, 2, 7, 8, 13);
    quarter_round(x, 3, 4, 9, 14);
  }

  // Read again, since the rounds need every register.
  const uint32_t *volatile input_in_memory = self->input;
  const uint32_t *input = input_in_memory;
  EACH_WORD(i) { x[i] += row32_splat(input[i]); }
  x[COUNTER] += offsets;
  _Pragma("GCC unroll 4") for (int i = 0; i < 16; i += 4) {
    row32_store_columns(self->stream + 4 * i, CHACHA20_BLOCK_BYTES, x + i);
  }
  self->input[COUNTER] += ROW32_LANES;
  self->used = 0;
}

void chacha20_init(chacha20 *self, const uint8_t key[CHACHA20_KEY_BYTES],
                   const uint8_t nonce[CHACHA20_NONCE_BYTES]) {
  memcpy(self->input, "expand 32-byte k", 16);
  memcpy(self->input + 4, key, CHACHA20_KEY_BYTES);
  self->input[COUNTER] = 0;
  memcpy(self->input + COUNTER + 1, nonce, CHACHA20_NONCE_BYTES);
  self->used = sizeof self->stream;
}

VEC_INLINE void add_chunk(uint8_t *bytes, const uint8_t *stream) {
  vec64 a, b;
  memcpy(&a, bytes, sizeof a);
  memcpy(&b, stream, sizeof b);
  a ^= b;
  memcpy(bytes, &a, sizeof a);
}

OUT_OF_LINE void chacha20_apply(chacha20 *self, uint8_t *bytes, size_t length) {
  while (length > 0) {
    if (self->used == sizeof self->stream) {
      refill(self);
    }
    const uint8_t *stream = self->stream + self->used;
    const size_t left = sizeof self->stream - self->used, count = length < left ? length : left;
    size_t i = 0;
    _Pragma("GCC unroll 1") for (; i + 2 * sizeof(vec64) <= count; i += 2 * sizeof(vec64)) {
      add_chunk(bytes + i, stream + i);
      add_chunk(bytes + i + sizeof(vec64), stream + i + sizeof(vec64));
    }
    _Pragma("GCC unroll 1") for (; i < count; i++) { bytes[i] ^= stream[i]; }
    self->used += count;
    bytes += count;
    length -= count;
  }
}
