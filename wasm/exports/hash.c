#include "common/export.h"
#include "common/secret.h"
#include "keccak/sha3.h"

#define DIGEST_BYTES 32
// A multiple of every back end's lane count.
#define DIGESTS_PER_BATCH 16

EXPORT(uint32_t, hash_state_length)(void) { return sizeof(sponge); }

EXPORT(void, hash_init)(sponge *state, uint32_t rate) { sponge_init(state, rate); }

EXPORT(void, hash_absorb)(sponge *state, const uint8_t *input, size_t length) {
  sponge_absorb(state, input, length);
}

EXPORT(void, hash_finish)(sponge *state, uint8_t suffix) { sponge_finish(state, suffix); }

EXPORT(void, hash_squeeze)(sponge *state, uint8_t *output, size_t length) {
  sponge_squeeze(state, output, length);
}

// Sets wrong[i] to 1 where claimed digest i is not what sha3_256_indexed gives, else to 0.
EXPORT(void, hash_check_indexed)
(uint8_t *wrong, const uint8_t *claimed, const uint8_t *prefix, size_t prefix_length,
 const uint8_t *items, size_t item_length, uint32_t first_index, size_t count) {
  uint8_t digests[DIGESTS_PER_BATCH * DIGEST_BYTES];
  for (size_t done = 0; done < count; done += DIGESTS_PER_BATCH) {
    size_t batch = count - done < DIGESTS_PER_BATCH ? count - done : DIGESTS_PER_BATCH;
    sha3_256_indexed(digests, prefix, prefix_length, items + done * item_length, item_length,
                     first_index + (uint32_t)done, batch);
    for (size_t i = 0; i < batch; i++) {
      wrong[done + i] =
          1 & secret_mask_if_different(digests + i * DIGEST_BYTES,
                                       claimed + (done + i) * DIGEST_BYTES, DIGEST_BYTES);
    }
  }
  secret_wipe(digests, sizeof digests);
}
