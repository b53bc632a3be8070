#include "chacha/aead.h"
#include "common/export.h"

EXPORT(uint32_t, cipher_state_length)(void) { return sizeof(aead); }

EXPORT(void, cipher_init)(aead *state, const uint8_t *key, const uint8_t *nonce) {
  aead_init(state, key, nonce);
}

EXPORT(void, cipher_associate)(aead *state, const uint8_t *bytes, size_t length) {
  aead_associate(state, bytes, length);
}

EXPORT(void, cipher_encrypt)(aead *state, uint8_t *bytes, size_t length) {
  aead_encrypt(state, bytes, length);
}

EXPORT(void, cipher_decrypt)(aead *state, uint8_t *bytes, size_t length) {
  aead_decrypt(state, bytes, length);
}

EXPORT(void, cipher_finish)(aead *state, uint8_t *tag) { aead_finish(state, tag); }

EXPORT(bool, cipher_verify)(aead *state, const uint8_t *tag) { return aead_verify(state, tag); }
