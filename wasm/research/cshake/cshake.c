#include "research/cshake/cshake.h"

void cshake_absorb_number(sponge *state, uint64_t number, bool count_last) {
  uint8_t count = 1, bytes[2 + sizeof number];
  while (count < sizeof number && number >> 8 * count != 0) {
    count++;
  }
  for (uint8_t i = 1; i <= count; i++) {
    bytes[i] = (uint8_t)(number >> 8 * (count - i));
  }
  bytes[0] = bytes[count + 1] = count;
  sponge_absorb(state, bytes + count_last, count + 1u);
}

void cshake_absorb_string(sponge *state, const void *string, size_t length) {
  cshake_absorb_number(state, (uint64_t)length * 8, false);
  sponge_absorb(state, string, length);
}

void cshake_pad_to_block(sponge *state) {
  static const uint8_t zeros[SHAKE128_RATE] = {0};
  if (state->position > 0) {
    sponge_absorb(state, zeros, state->rate - state->position);
  }
}

void cshake_init(sponge *state, uint32_t rate, const void *name, size_t name_length,
                 const void *custom, size_t custom_length) {
  sponge_init(state, rate);
  cshake_absorb_number(state, rate, false);
  cshake_absorb_string(state, name, name_length);
  cshake_absorb_string(state, custom, custom_length);
  cshake_pad_to_block(state);
}
