// McElieceEtM. The paper drops Decode's weight and syndrome checks; here they stay. Without them a
// syndrome that does not decode often gives the zero vector, whose MAC key anyone knows, so
// decapsulation would tell which syndromes decode.
//
// A prepared public key is H(public key) ‖ public key, since that hash costs far more than Encode.
#include "common/secret.h"
#include "keccak/sha3.h"
#include "research/mceliece/mceliece.h"

static const mceliece_code *code_of(const kem *self) {
  return ((const mceliece_etm_parameters *)self->parameters)->code;
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  mceliece_keygen(code_of(self), false, public_key, secret_key, seed);
  sha3_256(secret_key + self->lengths.secret_key - ETM_KEY_BYTES, public_key,
           self->lengths.public_key);
}

static void encapsulate_hashed(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                               const uint8_t *public_key, const uint8_t *public_hash,
                               const uint8_t *coins) {
  const mceliece_etm_parameters *set = self->parameters;
  bit_string error;
  mceliece_sample_error(set->code, &error, coins);
  mceliece_encode(set->code, cipher_text, public_key, &error);
  etm_seal(&set->transform, cipher_text, shared_secret, error.bytes, public_hash);
  secret_wipe(&error, sizeof error);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  if (!mceliece_is_public_key(code_of(self), public_key)) {
    return KEM_BAD_PUBLIC_KEY;
  }
  uint8_t public_hash[ETM_KEY_BYTES];
  sha3_256(public_hash, public_key, self->lengths.public_key);
  encapsulate_hashed(self, cipher_text, shared_secret, public_key, public_hash, coins);
  return KEM_OK;
}

static void encapsulate_prepared(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                                 const void *prepared, const uint8_t *coins) {
  const uint8_t *public_hash = prepared;
  encapsulate_hashed(self, cipher_text, shared_secret, public_hash + ETM_KEY_BYTES, public_hash,
                     coins);
}

// The first bytes of s serve as the rejection key.
static void decapsulate_prepared(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const void *prepared) {
  const mceliece_etm_parameters *set = self->parameters;
  const uint8_t *secret_key = prepared;
  bit_string error;
  const uint32_t failed = mceliece_decode(set->code, &error, cipher_text, secret_key);
  etm_open(&set->transform, shared_secret, cipher_text, error.bytes,
           secret_key + self->lengths.secret_key - ETM_KEY_BYTES,
           secret_key + MCELIECE_REJECTION_AT(set->code->m, set->code->t), failed);
  secret_wipe(&error, sizeof error);
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  decapsulate_prepared(self, shared_secret, cipher_text, secret_key);
  return KEM_OK;
}

static kem_status prepare_public(const kem *self, void *prepared, const uint8_t *public_key) {
  if (!mceliece_is_public_key(code_of(self), public_key)) {
    return KEM_BAD_PUBLIC_KEY;
  }
  sha3_256(prepared, public_key, self->lengths.public_key);
  memcpy((uint8_t *)prepared + ETM_KEY_BYTES, public_key, self->lengths.public_key);
  return KEM_OK;
}

static kem_status prepare_secret(const kem *self, void *prepared, const uint8_t *secret_key) {
  memcpy(prepared, secret_key, self->lengths.secret_key);
  return KEM_OK;
}

static void keygen_prepared(const kem *self, uint8_t *public_key, void *prepared,
                            const uint8_t *seed) {
  keygen(self, public_key, prepared, seed);
}

#define WITH_MAC(mac, name, m, n, t)                                                               \
  {                                                                                                \
      .lengths = {.public_key = MCELIECE_PUBLIC_KEY_BYTES(m, n, t),                                \
                  .secret_key = MCELIECE_SECRET_KEY_BYTES(m, n, t) + ETM_KEY_BYTES,                \
                  .cipher_text = MCELIECE_SYNDROME_BYTES(m, t) + MAC_TAG_BYTES(mac),               \
                  .shared_secret = ETM_KEY_BYTES,                                                  \
                  .seed = MCELIECE_SEED_BYTES,                                                     \
                  .coins = MCELIECE_SEED_BYTES,                                                    \
                  .prepared_public = MCELIECE_PUBLIC_KEY_BYTES(m, n, t) + ETM_KEY_BYTES,           \
                  .prepared_secret = MCELIECE_SECRET_KEY_BYTES(m, n, t) + ETM_KEY_BYTES},          \
      .parameters =                                                                                \
          &(const mceliece_etm_parameters){&mceliece_code_##name,                                  \
                                           {mac, (n) / 8, MCELIECE_SYNDROME_BYTES(m, t), false}},  \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
      .prepare_public = prepare_public,                                                            \
      .prepare_secret = prepare_secret,                                                            \
      .keygen_prepared = keygen_prepared,                                                          \
      .encapsulate_prepared = encapsulate_prepared,                                                \
      .decapsulate_prepared = decapsulate_prepared,                                                \
  }
#define WITH_EACH_MAC(name, m, n, t) {FOR_EACH_MAC(WITH_MAC, name, m, n, t)},

const kem mceliece_etm_kems[MCELIECE_SIZE_COUNT][MAC_COUNT] = {MCELIECE_SIZES(WITH_EACH_MAC)};
