// Gives a PQClean signature scheme the shape of sign/signature.h. That code leaves secrets on the
// stack, so the caller zeroes the stack afterwards. Key generation and signing are not re-entrant.
#ifndef CONCLAVE_PQCLEAN_SIGNATURE_H
#define CONCLAVE_PQCLEAN_SIGNATURE_H

#include "sign/signature.h"

typedef struct {
  int (*keygen)(uint8_t *public_key, uint8_t *secret_key);
  int (*sign)(uint8_t *output, size_t *written, const uint8_t *message, size_t length,
              const uint8_t *secret_key);
  int (*verify)(const uint8_t *claimed, size_t claimed_length, const uint8_t *message,
                size_t length, const uint8_t *public_key);
} pqclean_calls;

bool pqclean_signature_keygen(const signature *self, uint8_t *public_key, uint8_t *secret_key,
                              const uint8_t *seed);
bool pqclean_signature_sign(const signature *self, uint8_t *output, const uint8_t *message,
                            size_t length, const uint8_t *secret_key, const uint8_t *coins);
bool pqclean_signature_verify(const signature *self, const uint8_t *claimed, const uint8_t *message,
                              size_t length, const uint8_t *public_key);

#define PQCLEAN_NAME(set, name) PQCLEAN_##set##_CLEAN_##name

#define DEFINE_PQCLEAN_SIGNATURE(name, set, seed_bytes, coins_bytes, sign_call, verify_call)       \
  static const pqclean_calls name##_calls = {PQCLEAN_NAME(set, crypto_sign_keypair), sign_call,    \
                                             verify_call};                                         \
  const signature name = {                                                                         \
      .lengths = {PQCLEAN_NAME(set, CRYPTO_PUBLICKEYBYTES),                                        \
                  PQCLEAN_NAME(set, CRYPTO_SECRETKEYBYTES), PQCLEAN_NAME(set, CRYPTO_BYTES),       \
                  seed_bytes, coins_bytes},                                                        \
      .parameters = &name##_calls,                                                                 \
      .keygen = pqclean_signature_keygen,                                                          \
      .sign = pqclean_signature_sign,                                                              \
      .verify = pqclean_signature_verify,                                                          \
  }

#endif
