#include "chacha/aead.h"

#include "common/secret.h"

void aead_init(aead *self, const uint8_t key[CHACHA20_KEY_BYTES],
               const uint8_t nonce[CHACHA20_NONCE_BYTES]) {
  uint8_t first_block[CHACHA20_BLOCK_BYTES] = {0};
  chacha20_init(&self->cipher, key, nonce);
  chacha20_apply(&self->cipher, first_block, sizeof first_block);
  poly1305_init(&self->mac, first_block);
  self->lengths.associated = self->lengths.text = 0;
  secret_wipe(first_block, sizeof first_block);
}

void aead_associate(aead *self, const uint8_t *bytes, size_t length) {
  poly1305_absorb_padded(&self->mac, bytes, length);
  self->lengths.associated += length;
}

void aead_encrypt(aead *self, uint8_t *bytes, size_t length) {
  chacha20_apply(&self->cipher, bytes, length);
  poly1305_absorb_padded(&self->mac, bytes, length);
  self->lengths.text += length;
}

void aead_decrypt(aead *self, uint8_t *bytes, size_t length) {
  poly1305_absorb_padded(&self->mac, bytes, length);
  chacha20_apply(&self->cipher, bytes, length);
  self->lengths.text += length;
}

void aead_finish(aead *self, uint8_t tag[AEAD_TAG_BYTES]) {
  poly1305_absorb_padded(&self->mac, (const uint8_t *)&self->lengths, sizeof self->lengths);
  poly1305_finish(&self->mac, tag);
}

bool aead_verify(aead *self, const uint8_t tag[AEAD_TAG_BYTES]) {
  uint8_t expected[AEAD_TAG_BYTES];
  aead_finish(self, expected);
  uint32_t is_wrong = secret_mask_if_different(expected, tag, sizeof expected);
  secret_wipe(expected, sizeof expected);
  // The sender learns whether its message was accepted.
  secret_declassify(&is_wrong, sizeof is_wrong);
  return !is_wrong;
}
