// PQClean's qTESLA, from before it dropped it.
#include <string.h>

#include "api.h"
#include "harness.h"
#include "randombytes.h"

#define PQCLEAN(name) PQCLEAN_QTESLAPI_CLEAN_##name

// Each call draws once.
static const uint8_t *undrawn;

int randombytes(uint8_t *output, size_t length) {
  memcpy(output, undrawn, length);
  return 0;
}

static bool keygen(const signature *self, uint8_t *public_key, uint8_t *secret_key,
                   const uint8_t *seed) {
  (void)self;
  undrawn = seed;
  return PQCLEAN(crypto_sign_keypair)(public_key, secret_key) == 0;
}

static bool sign(const signature *self, uint8_t *output, const uint8_t *message, size_t length,
                 const uint8_t *secret_key, const uint8_t *coins) {
  (void)self;
  undrawn = coins;
  return PQCLEAN(crypto_sign_signature)(output, &(size_t){0}, message, length, secret_key) == 0;
}

static bool verify(const signature *self, const uint8_t *claimed, const uint8_t *message,
                   size_t length, const uint8_t *public_key) {
  (void)self;
  return PQCLEAN(crypto_sign_verify)(claimed, PQCLEAN(CRYPTO_BYTES), message, length, public_key) ==
         0;
}

void enter(const harness *bench) {
  static const signature scheme = {.keygen = keygen, .sign = sign, .verify = verify};
  bench->add_signature("qTESLA-p-I", &scheme);
}
