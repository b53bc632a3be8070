// PQClean's ML-DSA. It draws its own randomness, so randombytes hands out the seed or the coins of
// the call in progress.
#include <string.h>

#include "harness.h"
#include "randombytes.h"

#ifdef __AVX2__
#define PQCLEAN(set, name) PQCLEAN_MLDSA##set##_AVX2_crypto_sign_##name
#else
#define PQCLEAN(set, name) PQCLEAN_MLDSA##set##_CLEAN_crypto_sign_##name
#endif

static const uint8_t *undrawn;

int randombytes(uint8_t *output, size_t length) {
  memcpy(output, undrawn, length);
  return 0;
}

typedef int keypair_call(uint8_t *, uint8_t *);
typedef int sign_call(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *, size_t,
                      const uint8_t *);
typedef int verify_call(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *, size_t,
                        const uint8_t *);

typedef struct {
  keypair_call *keypair;
  sign_call *sign;
  verify_call *verify;
  size_t signature_bytes;
} calls;

// PQClean takes the context apart from the message, and puts the same prefix back.
#define UNFRAMED(message, length)                                                                  \
  message + 2 + message[1], length - 2 - message[1], message + 2, message[1]

static bool keygen(const signature *self, uint8_t *public_key, uint8_t *secret_key,
                   const uint8_t *seed) {
  const calls *set = self->parameters;
  undrawn = seed;
  return set->keypair(public_key, secret_key) == 0;
}

static bool sign(const signature *self, uint8_t *output, const uint8_t *message, size_t length,
                 const uint8_t *secret_key, const uint8_t *coins) {
  const calls *set = self->parameters;
  size_t written;
  undrawn = coins;
  return set->sign(output, &written, UNFRAMED(message, length), secret_key) == 0;
}

static bool verify(const signature *self, const uint8_t *claimed, const uint8_t *message,
                   size_t length, const uint8_t *public_key) {
  const calls *set = self->parameters;
  return set->verify(claimed, set->signature_bytes, UNFRAMED(message, length), public_key) == 0;
}

#define ADD(set, signature_bytes)                                                                  \
  do {                                                                                             \
    keypair_call PQCLEAN(set, keypair);                                                            \
    sign_call PQCLEAN(set, signature_ctx);                                                         \
    verify_call PQCLEAN(set, verify_ctx);                                                          \
    static const calls own = {PQCLEAN(set, keypair), PQCLEAN(set, signature_ctx),                  \
                              PQCLEAN(set, verify_ctx), signature_bytes};                          \
    static const signature scheme = {                                                              \
        .parameters = &own, .keygen = keygen, .sign = sign, .verify = verify};                     \
    bench->add_signature("ML-DSA-" #set, &scheme);                                                 \
  } while (0)

void enter(const harness *bench) {
  ADD(44, 2420);
  ADD(65, 3309);
  ADD(87, 4627);
}
