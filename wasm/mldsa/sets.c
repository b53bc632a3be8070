// The parameter sets, and the same in the shape of sign/signature.h. No WASM module exports those,
// so the linker leaves them out.
#include "common/secret.h"
#include "mldsa/layout.h"

typedef union {
  mldsa_key key;
  uint8_t room[MLDSA_KEY_BYTES(MLDSA_SECRET_POLYS(MLDSA_MAX_K, MLDSA_MAX_L))];
} temporary_key;

static void represent(uint8_t mu[MLDSA_DIGEST_BYTES], const mldsa_key *key, const uint8_t *message,
                      size_t length) {
  sponge state;
  sponge_init(&state, SHAKE256_RATE);
  sponge_absorb(&state, key->tr, sizeof key->tr);
  sponge_absorb(&state, message, length);
  sponge_finish(&state, SHAKE_SUFFIX);
  sponge_squeeze(&state, mu, MLDSA_DIGEST_BYTES);
  secret_wipe(&state, sizeof state);
}

static bool keygen(const signature *self, uint8_t *public_key, uint8_t *secret_key,
                   const uint8_t *seed) {
  mldsa_keygen(self->parameters, public_key, secret_key, seed);
  return true;
}

static bool sign(const signature *self, uint8_t *output, const uint8_t *message, size_t length,
                 const uint8_t *secret_key, const uint8_t *coins) {
  const mldsa_set *set = self->parameters;
  temporary_key temporary;
  uint8_t mu[MLDSA_DIGEST_BYTES];
  if (!mldsa_prepare_secret(set, &temporary.key, secret_key)) {
    return false;
  }
  represent(mu, &temporary.key, message, length);
  const bool found = mldsa_sign(set, output, mu, &temporary.key, coins);
  secret_wipe(&temporary, set->prepared_secret_bytes);
  return found;
}

static bool verify(const signature *self, const uint8_t *claimed, const uint8_t *message,
                   size_t length, const uint8_t *public_key) {
  temporary_key temporary;
  uint8_t mu[MLDSA_DIGEST_BYTES];
  mldsa_prepare_public(self->parameters, &temporary.key, public_key);
  represent(mu, &temporary.key, message, length);
  return mldsa_verify(self->parameters, claimed, mu, &temporary.key);
}

#define ETA_BITS(eta) ((eta) == 2 ? 3 : 4)

#define LENGTHS(k, l, eta, omega, lambda, log_gamma1)                                              \
  {PUBLIC_KEY_BYTES(k), SECRET_KEY_BYTES(k, l, ETA_BITS(eta)),                                     \
   SIGNATURE_BYTES(k, l, lambda / 4, log_gamma1 + 1, omega), MLDSA_SEED_BYTES, MLDSA_SEED_BYTES}

#define DEFINE_SET(name, K, L, ETA, TAU, OMEGA, LAMBDA, LOG_GAMMA1, PARTS)                         \
  _Static_assert(K % 2 == 0 && TAU * ETA < DSA_PAIR_WEIGHT / 2, "the secrets go in pairs");        \
  const mldsa_set mldsa_set_##name = {                                                             \
      .lengths = LENGTHS(K, L, ETA, OMEGA, LAMBDA, LOG_GAMMA1),                                    \
      .prepared_public_bytes = MLDSA_KEY_BYTES(MLDSA_PUBLIC_POLYS(K, L)),                          \
      .prepared_secret_bytes = MLDSA_KEY_BYTES(MLDSA_SECRET_POLYS(K, L)),                          \
      .k = K,                                                                                      \
      .l = L,                                                                                      \
      .eta = ETA,                                                                                  \
      .tau = TAU,                                                                                  \
      .omega = OMEGA,                                                                              \
      .commitment_bytes = LAMBDA / 4,                                                              \
      .gamma1 = 1 << LOG_GAMMA1,                                                                   \
      .gamma2 = (MLDSA_Q - 1) / (2 * PARTS),                                                       \
      .parts = PARTS,                                                                              \
      .eta_bits = ETA_BITS(ETA),                                                                   \
      .z_bits = LOG_GAMMA1 + 1,                                                                    \
      .w1_bits = PARTS == 16 ? 4 : 6,                                                              \
  };                                                                                               \
  const signature mldsa_##name = {.lengths = LENGTHS(K, L, ETA, OMEGA, LAMBDA, LOG_GAMMA1),        \
                                  .parameters = &mldsa_set_##name,                                 \
                                  .keygen = keygen,                                                \
                                  .sign = sign,                                                    \
                                  .verify = verify}

DEFINE_SET(44, 4, 4, 2, 39, 80, 128, 17, 44);
DEFINE_SET(65, 6, 5, 4, 49, 55, 192, 19, 16);
DEFINE_SET(87, 8, 7, 2, 60, 75, 256, 19, 16);
