#include "research/pqclean/signature.h"

#include "research/pqclean/randombytes.h"

bool pqclean_signature_keygen(const signature *self, uint8_t *public_key, uint8_t *secret_key,
                              const uint8_t *seed) {
  const pqclean_calls *calls = self->parameters;
  pqclean_supply_randomness(seed, self->lengths.seed);
  return calls->keygen(public_key, secret_key) == 0;
}

bool pqclean_signature_sign(const signature *self, uint8_t *output, const uint8_t *message,
                            size_t length, const uint8_t *secret_key, const uint8_t *coins) {
  const pqclean_calls *calls = self->parameters;
  size_t written;
  pqclean_supply_randomness(coins, self->lengths.coins);
  return calls->sign(output, &written, message, length, secret_key) == 0;
}

bool pqclean_signature_verify(const signature *self, const uint8_t *claimed, const uint8_t *message,
                              size_t length, const uint8_t *public_key) {
  const pqclean_calls *calls = self->parameters;
  return calls->verify(claimed, self->lengths.signature, message, length, public_key) == 0;
}
