// Calls any signature scheme through the shape in sign/signature.h.
#include "common/export.h"
#include "sign/signature.h"

EXPORT(const signature_lengths *, signature_lengths_of)(size_t index) {
  return &exported_signatures[index]->lengths;
}

EXPORT(bool, signature_keygen)
(size_t index, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const signature *self = exported_signatures[index];
  return self->keygen(self, public_key, secret_key, seed);
}

EXPORT(bool, signature_create)
(size_t index, uint8_t *output, const uint8_t *message, size_t length, const uint8_t *secret_key,
 const uint8_t *coins) {
  const signature *self = exported_signatures[index];
  return self->sign(self, output, message, length, secret_key, coins);
}

EXPORT(bool, signature_verify)
(size_t index, const uint8_t *claimed, const uint8_t *message, size_t length,
 const uint8_t *public_key) {
  const signature *self = exported_signatures[index];
  return self->verify(self, claimed, message, length, public_key);
}
