// Gives both sets the shape that sign/exports.c calls.
#include "research/bliss/bliss.h"
#include "sign/signature.h"

static const bliss_set *set_of(const signature *self) {
  return bliss_load(*(const bliss_level *)self->parameters);
}

static bool keygen(const signature *self, uint8_t *public_key, uint8_t *secret_key,
                   const uint8_t *seed) {
  bliss_keygen(set_of(self), public_key, secret_key, seed);
  return true;
}

static bool sign(const signature *self, uint8_t *output, const uint8_t *message, size_t length,
                 const uint8_t *secret_key, const uint8_t *coins) {
  return bliss_sign(set_of(self), output, message, length, secret_key, coins) > 0;
}

static bool verify(const signature *self, const uint8_t *claimed, const uint8_t *message,
                   size_t length, const uint8_t *public_key) {
  return bliss_verify(set_of(self), claimed, message, length, public_key);
}

#define SCHEME(level)                                                                              \
  {{BLISS_PUBLIC_KEY_BYTES, BLISS_SECRET_KEY_BYTES, level##_SIGNATURE_BYTES, BLISS_SEED_BYTES,     \
    BLISS_SEED_BYTES},                                                                             \
   &(const bliss_level){level},                                                                    \
   keygen,                                                                                         \
   sign,                                                                                           \
   verify}

static const signature bliss_i = SCHEME(BLISS_I), bliss_iv = SCHEME(BLISS_IV);

// In the order of src/research/lattice/bliss.ts.
const signature *const exported_signatures[] = {&bliss_i, &bliss_iv};
