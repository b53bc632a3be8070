// Encap and Decap.
#include "research/mceliece/mceliece.h"

#include "common/secret.h"
#include "keccak/sha3.h"

typedef struct {
  const mceliece_code *code;
  bool semi_systematic;
} parameters;

static const mceliece_code *code_of(const kem *self) {
  return ((const parameters *)self->parameters)->code;
}

// H(b, e, C).
OUT_OF_LINE static void derive_secret(const kem *self, uint8_t *shared_secret, uint8_t accepted,
                                      const bit_string *error, const uint8_t *cipher_text) {
  sponge state;
  sponge_init(&state, SHAKE256_RATE);
  sponge_absorb(&state, &accepted, 1);
  sponge_absorb(&state, error->bytes, code_of(self)->n / 8);
  sponge_absorb(&state, cipher_text, self->lengths.cipher_text);
  sponge_finish(&state, SHAKE_SUFFIX);
  sponge_squeeze(&state, shared_secret, MCELIECE_SEED_BYTES);
  secret_wipe(&state, sizeof state);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const parameters *set = self->parameters;
  mceliece_keygen(set->code, set->semi_systematic, public_key, secret_key, seed);
}

static void encapsulate_error(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const bit_string *error) {
  mceliece_encode(code_of(self), cipher_text, public_key, error);
  derive_secret(self, shared_secret, 1, error, cipher_text);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  if (!mceliece_is_public_key(code_of(self), public_key)) {
    return KEM_BAD_PUBLIC_KEY;
  }
  bit_string error;
  mceliece_sample_error(code_of(self), &error, coins);
  encapsulate_error(self, cipher_text, shared_secret, public_key, &error);
  secret_wipe(&error, sizeof error);
  return KEM_OK;
}

bool mceliece_try_encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *random) {
  bit_string error;
  const bool found = mceliece_try_error(code_of(self), &error, random);
  if (found) {
    encapsulate_error(self, cipher_text, shared_secret, public_key, &error);
  }
  secret_wipe(&error, sizeof error);
  return found;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  const mceliece_code *code = code_of(self);
  bit_string error;
  const uint32_t failed = mceliece_decode(code, &error, cipher_text, secret_key);
  secret_copy_if(error.bytes, secret_key + MCELIECE_REJECTION_AT(code->m, code->t), code->n / 8,
                 failed);
  derive_secret(self, shared_secret, ~failed & 1, &error, cipher_text);
  secret_wipe(&error, sizeof error);
  return KEM_OK;
}

#define FORM(name, m, n, t, semi_systematic)                                                       \
  {                                                                                                \
      .lengths = {.public_key = MCELIECE_PUBLIC_KEY_BYTES(m, n, t),                                \
                  .secret_key = MCELIECE_SECRET_KEY_BYTES(m, n, t),                                \
                  .cipher_text = MCELIECE_SYNDROME_BYTES(m, t),                                    \
                  .shared_secret = MCELIECE_SEED_BYTES,                                            \
                  .seed = MCELIECE_SEED_BYTES,                                                     \
                  .coins = MCELIECE_SEED_BYTES},                                                   \
      .parameters = &(const parameters){&mceliece_code_##name, semi_systematic},                   \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
  }
#define BOTH_FORMS(name, m, n, t) {FORM(name, m, n, t, false), FORM(name, m, n, t, true)},

const kem mceliece_kems[MCELIECE_SIZE_COUNT][2] = {MCELIECE_SIZES(BOTH_FORMS)};
