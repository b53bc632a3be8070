// Enters a peer that has NIST's API for KEMs. Such a peer draws its own randomness, so randombytes
// hands out the seed or the coins of the call in progress.
#ifndef NATIVE_BENCH_NIST_H
#define NATIVE_BENCH_NIST_H

#include <string.h>

#include "harness.h"
#include "randombytes.h"

#ifdef __AVX2__
#define PQCLEAN(set, name) PQCLEAN_##set##_AVX2_crypto_kem_##name
#else
#define PQCLEAN(set, name) PQCLEAN_##set##_CLEAN_crypto_kem_##name
#endif

static const uint8_t *undrawn;

int randombytes(uint8_t *output, size_t length) {
  memcpy(output, undrawn, length);
  undrawn += length;
  return 0;
}

typedef struct {
  int (*keypair)(uint8_t *, uint8_t *);
  int (*enc)(uint8_t *, uint8_t *, const uint8_t *);
  int (*dec)(uint8_t *, const uint8_t *, const uint8_t *);
} functions;

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  undrawn = seed;
  ((const functions *)self->parameters)->keypair(public_key, secret_key);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  undrawn = coins;
  return ((const functions *)self->parameters)->enc(cipher_text, shared_secret, public_key);
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  return ((const functions *)self->parameters)->dec(shared_secret, cipher_text, secret_key);
}

#define ADD_NIST_KEM(bench, name, keypair, enc, dec)                                               \
  do {                                                                                             \
    int keypair(uint8_t *, uint8_t *);                                                             \
    int enc(uint8_t *, uint8_t *, const uint8_t *);                                                \
    int dec(uint8_t *, const uint8_t *, const uint8_t *);                                          \
    static const functions own = {keypair, enc, dec};                                              \
    static const kem scheme = {.parameters = &own,                                                 \
                               .keygen = keygen,                                                   \
                               .encapsulate = encapsulate,                                         \
                               .decapsulate = decapsulate};                                        \
    (bench)->add_kem(name, &scheme);                                                               \
  } while (0)

#define ADD_PQCLEAN_KEM(bench, name, set)                                                          \
  ADD_NIST_KEM(bench, name, PQCLEAN(set, keypair), PQCLEAN(set, enc), PQCLEAN(set, dec))

#endif
