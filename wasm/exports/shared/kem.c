// Calls any KEM through the shape in kem/kem.h.
#include "kem/kem.h"
#include "common/export.h"

EXPORT(void, kem_keygen)
(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  self->keygen(self, public_key, secret_key, seed);
}

EXPORT(kem_status, kem_encapsulate)
(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret, const uint8_t *public_key,
 const uint8_t *coins) {
  return self->encapsulate(self, cipher_text, shared_secret, public_key, coins);
}

EXPORT(kem_status, kem_decapsulate)
(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text, const uint8_t *secret_key) {
  return self->decapsulate(self, shared_secret, cipher_text, secret_key);
}

EXPORT(kem_status, kem_prepare_public)(const kem *self, void *prepared, const uint8_t *public_key) {
  return self->prepare_public(self, prepared, public_key);
}

EXPORT(kem_status, kem_prepare_secret)(const kem *self, void *prepared, const uint8_t *secret_key) {
  return self->prepare_secret(self, prepared, secret_key);
}

EXPORT(void, kem_keygen_prepared)
(const kem *self, uint8_t *public_key, void *prepared, const uint8_t *seed) {
  self->keygen_prepared(self, public_key, prepared, seed);
}

EXPORT(void, kem_encapsulate_prepared)
(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret, const void *prepared,
 const uint8_t *coins) {
  self->encapsulate_prepared(self, cipher_text, shared_secret, prepared, coins);
}

EXPORT(void, kem_decapsulate_prepared)
(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text, const void *prepared) {
  self->decapsulate_prepared(self, shared_secret, cipher_text, prepared);
}
