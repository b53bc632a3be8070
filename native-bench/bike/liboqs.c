// liboqs, whose BIKE is that of Drucker, Gueron and Kostic.
#include <oqs/oqs.h>
#include <string.h>

#include "harness.h"

#if defined(__AVX2__) != defined(OQS_USE_PCLMULQDQ_INSTRUCTIONS)
#error "liboqs was configured for another back end, which would make the comparison unfair."
#endif

// Each call draws 64 bytes, of which encapsulation uses the first 32.
static uint8_t undrawn[64];

static void draw(uint8_t *to, size_t length) { memcpy(to, undrawn, length); }

static const OQS_KEM *peer_of(const kem *self) { return self->parameters; }

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  memcpy(undrawn, seed, 64);
  peer_of(self)->keypair(public_key, secret_key);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  memcpy(undrawn, coins, 32);
  return peer_of(self)->encaps(cipher_text, shared_secret, public_key) ? KEM_BAD_PUBLIC_KEY
                                                                       : KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  return peer_of(self)->decaps(shared_secret, cipher_text, secret_key) ? KEM_BAD_SECRET_KEY
                                                                       : KEM_OK;
}

void enter(const harness *bench) {
  static const char *const names[2] = {"BIKE-L1", "BIKE-L5"};
  static kem schemes[2];
  OQS_init();
  OQS_randombytes_custom_algorithm(draw);
  for (size_t i = 0; i < 2; i++) {
    schemes[i] = (kem){.parameters = OQS_KEM_new(names[i]),
                       .keygen = keygen,
                       .encapsulate = encapsulate,
                       .decapsulate = decapsulate};
    bench->add_kem(names[i], &schemes[i]);
  }
}
