#include "common/secret.h"
#include "research/cshake/cshake.h"
#include "research/mac/mac.h"
#include "vector/vector.h"

OUT_OF_LINE void kmac256(uint8_t *tag, size_t tag_length, const uint8_t key[MAC_KEY_BYTES],
                         const uint8_t *message, size_t length, const uint8_t *custom,
                         size_t custom_length) {
  sponge state;
  cshake_init(&state, SHAKE256_RATE, "KMAC", 4, custom, custom_length);

  cshake_absorb_number(&state, SHAKE256_RATE, false);
  cshake_absorb_string(&state, key, MAC_KEY_BYTES);
  cshake_pad_to_block(&state);

  sponge_absorb(&state, message, length);
  cshake_absorb_number(&state, (uint64_t)tag_length * 8, true);
  sponge_finish(&state, CSHAKE_SUFFIX);
  sponge_squeeze(&state, tag, tag_length);
  secret_wipe(&state, sizeof state);
}
