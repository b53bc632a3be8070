#include "research/etm/transform/etm.h"

#include "common/secret.h"
#include "keccak/sha3.h"
#include "vector/vector.h"

_Static_assert(MAC_MAX_TAG_BYTES <= ETM_KEY_BYTES, "a tag is added to z");

typedef struct {
  sponge state;
  uint8_t keys[ETM_KEY_BYTES + MAC_KEY_BYTES]; // K̄ ‖ k
  uint8_t tag[MAC_MAX_TAG_BYTES];
  uint8_t rejection[ETM_KEY_BYTES];
} secrets;

static void compute_tag(const etm_scheme *scheme, secrets *work, const uint8_t *encryption,
                        const uint8_t *message, const uint8_t *public_hash) {
  sponge_init(&work->state, SHA3_512_RATE);
  sponge_absorb(&work->state, message, scheme->message_length);
  sponge_absorb(&work->state, public_hash, ETM_KEY_BYTES);
  sponge_finish(&work->state, SHA3_SUFFIX);
  sponge_squeeze(&work->state, work->keys, sizeof work->keys);
  mac_compute(scheme->mac, work->tag, work->keys + ETM_KEY_BYTES, encryption,
              scheme->encryption_length);
}

static void derive_secret(const etm_scheme *scheme, secrets *work, uint8_t *shared_secret,
                          const uint8_t *cipher_text) {
  const uint32_t skipped = scheme->single_use ? scheme->encryption_length : 0;
  sponge_init(&work->state, SHAKE256_RATE);
  sponge_absorb(&work->state, work->keys, ETM_KEY_BYTES);
  sponge_absorb(&work->state, cipher_text + skipped,
                scheme->encryption_length - skipped + MAC_TAG_BYTES(scheme->mac));
  sponge_finish(&work->state, SHAKE_SUFFIX);
  sponge_squeeze(&work->state, shared_secret, ETM_KEY_BYTES);
}

OUT_OF_LINE void etm_seal(const etm_scheme *scheme, uint8_t *cipher_text, uint8_t *shared_secret,
                          const uint8_t *message, const uint8_t *public_hash) {
  secrets work;
  compute_tag(scheme, &work, cipher_text, message, public_hash);
  memcpy(cipher_text + scheme->encryption_length, work.tag, MAC_TAG_BYTES(scheme->mac));
  derive_secret(scheme, &work, shared_secret, cipher_text);
  secret_wipe(&work, sizeof work);
}

OUT_OF_LINE void etm_open(const etm_scheme *scheme, uint8_t *shared_secret,
                          const uint8_t *cipher_text, const uint8_t *message,
                          const uint8_t *public_hash, const uint8_t *z, uint32_t failed) {
  const uint32_t tag_length = MAC_TAG_BYTES(scheme->mac);
  secrets work;
  compute_tag(scheme, &work, cipher_text, message, public_hash);
  failed |= secret_mask_if_different(work.tag, cipher_text + scheme->encryption_length, tag_length);
  memcpy(work.rejection, z, ETM_KEY_BYTES);
  for (uint32_t i = 0; scheme->single_use && i < tag_length; i++) {
    work.rejection[i] ^= work.tag[i];
  }
  secret_copy_if(work.keys, work.rejection, ETM_KEY_BYTES, failed);
  derive_secret(scheme, &work, shared_secret, cipher_text);
  secret_wipe(&work, sizeof work);
}
