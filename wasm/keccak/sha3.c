#include "keccak/sha3.h"

#include "common/secret.h"
#include "keccak/keccak.h"

void sponge_init(sponge *state, uint32_t rate) {
  memset(state->lanes, 0, sizeof state->lanes);
  state->rate = rate;
  state->position = 0;
}

static size_t room_for(const sponge *state, size_t length) {
  size_t room = state->rate - state->position;
  return length < room ? length : room;
}

static void xor_into(uint8_t *to, const uint8_t *from, size_t length) {
  size_t i = 0;
  for (; i + 8 <= length; i += 8) {
    uint64_t a, b;
    memcpy(&a, to + i, 8);
    memcpy(&b, from + i, 8);
    a ^= b;
    memcpy(to + i, &a, 8);
  }
  ROLLED for (; i < length; i++) { to[i] ^= from[i]; }
}

OUT_OF_LINE void sponge_absorb(sponge *state, const uint8_t *input, size_t length) {
  while (length > 0) {
    size_t taken = room_for(state, length);
    xor_into((uint8_t *)state->lanes + state->position, input, taken);
    input += taken;
    length -= taken;
    state->position += (uint32_t)taken;
    if (state->position == state->rate) {
      keccak_permute(state->lanes);
      state->position = 0;
    }
  }
}

void sponge_finish(sponge *state, uint8_t suffix) {
  uint8_t *bytes = (uint8_t *)state->lanes;
  bytes[state->position] ^= suffix;
  bytes[state->rate - 1] ^= 0x80;
  state->position = state->rate;
}

OUT_OF_LINE void sponge_squeeze(sponge *state, uint8_t *output, size_t length) {
  while (length > 0) {
    if (state->position == state->rate) {
      keccak_permute(state->lanes);
      state->position = 0;
    }
    size_t given = room_for(state, length);
    memcpy(output, (const uint8_t *)state->lanes + state->position, given);
    output += given;
    length -= given;
    state->position += (uint32_t)given;
  }
}

OUT_OF_LINE static void hash(uint32_t rate, uint8_t suffix, uint8_t *output, size_t output_length,
                             const uint8_t *input, size_t length) {
  sponge state;
  sponge_init(&state, rate);
  sponge_absorb(&state, input, length);
  sponge_finish(&state, suffix);
  sponge_squeeze(&state, output, output_length);
  secret_wipe(&state, sizeof state);
}

void sha3_256(uint8_t output[32], const uint8_t *input, size_t length) {
  hash(SHA3_256_RATE, SHA3_SUFFIX, output, 32, input, length);
}

void shake128(uint8_t *output, size_t output_length, const uint8_t *input, size_t length) {
  hash(SHAKE128_RATE, SHAKE_SUFFIX, output, output_length, input, length);
}

void shake256(uint8_t *output, size_t output_length, const uint8_t *input, size_t length) {
  hash(SHAKE256_RATE, SHAKE_SUFFIX, output, output_length, input, length);
}
