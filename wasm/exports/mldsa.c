// mldsa/mldsa.h, for JavaScript.
#include "mldsa/mldsa.h"
#include "common/export.h"

EXPORT(const mldsa_set *, dsa_set_44)(void) { return &mldsa_set_44; }

EXPORT(const mldsa_set *, dsa_set_65)(void) { return &mldsa_set_65; }

EXPORT(const mldsa_set *, dsa_set_87)(void) { return &mldsa_set_87; }

EXPORT(void, dsa_keygen)
(const mldsa_set *set, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  mldsa_keygen(set, public_key, secret_key, seed);
}

EXPORT(bool, dsa_public_key)(const mldsa_set *set, uint8_t *public_key, const uint8_t *secret_key) {
  return mldsa_public_key(set, public_key, secret_key);
}

EXPORT(void, dsa_prepare_public)(const mldsa_set *set, mldsa_key *key, const uint8_t *public_key) {
  mldsa_prepare_public(set, key, public_key);
}

EXPORT(bool, dsa_prepare_secret)(const mldsa_set *set, mldsa_key *key, const uint8_t *secret_key) {
  return mldsa_prepare_secret(set, key, secret_key);
}

EXPORT(bool, dsa_sign)
(const mldsa_set *set, uint8_t *output, const uint8_t *mu, const mldsa_key *key,
 const uint8_t *coins) {
  return mldsa_sign(set, output, mu, key, coins);
}

EXPORT(bool, dsa_verify)
(const mldsa_set *set, const uint8_t *claimed, const uint8_t *mu, const mldsa_key *key) {
  return mldsa_verify(set, claimed, mu, key);
}
