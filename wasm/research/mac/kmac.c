#include <stdbool.h>

#include "common/secret.h"
#include "keccak/sha3.h"
#include "research/mac/mac.h"
#include "vector/vector.h"

#define CSHAKE_SUFFIX 0x04

// left_encode, or with `count_last` right_encode (section 2.3.1).
static void absorb_number(sponge *state, uint64_t number, bool count_last) {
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

static void absorb_string(sponge *state, const uint8_t *string, size_t length) {
  absorb_number(state, (uint64_t)length * 8, false);
  sponge_absorb(state, string, length);
}

static void pad_to_block(sponge *state) {
  static const uint8_t zeros[SHAKE256_RATE] = {0};
  if (state->position > 0) {
    sponge_absorb(state, zeros, SHAKE256_RATE - state->position);
  }
}

OUT_OF_LINE void kmac256(uint8_t *tag, size_t tag_length, const uint8_t key[MAC_KEY_BYTES],
                         const uint8_t *message, size_t length, const uint8_t *custom,
                         size_t custom_length) {
  sponge state;
  sponge_init(&state, SHAKE256_RATE);
  absorb_number(&state, SHAKE256_RATE, false);
  absorb_string(&state, (const uint8_t *)"KMAC", 4);
  absorb_string(&state, custom, custom_length);
  pad_to_block(&state);

  absorb_number(&state, SHAKE256_RATE, false);
  absorb_string(&state, key, MAC_KEY_BYTES);
  pad_to_block(&state);

  sponge_absorb(&state, message, length);
  absorb_number(&state, (uint64_t)tag_length * 8, true);
  sponge_finish(&state, CSHAKE_SUFFIX);
  sponge_squeeze(&state, tag, tag_length);
  secret_wipe(&state, sizeof state);
}
