#include "research/hqc/hqc.h"

#include "research/pqclean/randombytes.h"

void hqc_keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const hqc_parameters *set = self->parameters;
  pqclean_supply_randomness(seed, self->lengths.seed);
  set->keygen(public_key, secret_key);
}

kem_status hqc_encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                           const uint8_t *public_key, const uint8_t *coins) {
  const hqc_parameters *set = self->parameters;
  pqclean_supply_randomness(coins, self->lengths.coins);
  set->encapsulate(cipher_text, shared_secret, public_key);
  return KEM_OK;
}

// PQClean also returns whether it refused the cipher text, which is not passed on.
kem_status hqc_decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                           const uint8_t *secret_key) {
  const hqc_parameters *set = self->parameters;
  set->decapsulate(shared_secret, cipher_text, secret_key);
  return KEM_OK;
}
