#include "common/secret.h"
#include "keccak/keccak.h"
#include "keccak/sha3.h"

#define DIGEST_BYTES 32

void sha3_256_indexed(uint8_t *digests, const uint8_t *prefix, size_t prefix_length,
                      const uint8_t *items, size_t item_length, uint32_t first_index,
                      size_t count) {
  // Every message is one block, and only its index and item change.
  uint64_t block[KECCAK_WORDS] = {0};
  uint8_t *message = (uint8_t *)block;
  uint8_t *index = message + prefix_length;
  uint8_t *item = index + 4;
  memcpy(message, prefix, prefix_length);
  item[item_length] = SHA3_SUFFIX;
  message[SHA3_256_RATE - 1] |= 0x80;

  keccak_lanes states = {0};
  for (size_t done = 0; done < count; done += KECCAK_LANES) {
    size_t used = count - done < KECCAK_LANES ? count - done : KECCAK_LANES;
    ROLLED for (size_t lane = 0; lane < used; lane++) {
      uint32_t big_endian = __builtin_bswap32(first_index + (uint32_t)(done + lane));
      memcpy(index, &big_endian, 4);
      memcpy(item, items + (done + lane) * item_length, item_length);
      ROLLED for (size_t i = 0; i < KECCAK_WORDS; i++) { states.words[i][lane] = block[i]; }
    }
    keccak_permute_lanes(&states);
    ROLLED for (size_t lane = 0; lane < used; lane++) {
      for (size_t i = 0; i < DIGEST_BYTES / 8; i++) {
        memcpy(digests + (done + lane) * DIGEST_BYTES + 8 * i, &states.words[i][lane], 8);
      }
    }
  }
  secret_wipe(block, sizeof block);
  secret_wipe(&states, sizeof states);
}
