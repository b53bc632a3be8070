#include "research/etm/mlkem_etm.h"

#include "common/secret.h"
#include "mlkem/hashes.h"
#include "mlkem/mlkem.h"
#include "research/etm/transform/etm.h"

#define SEED MLKEM_SEED_BYTES
#define VECTOR_BYTES(k) ((k) * POLY_BYTES(12))
#define ENCRYPTION_BYTES(k, du, dv) ((k) * POLY_BYTES(du) + POLY_BYTES(dv))

typedef struct {
  const kem *original;
  etm_scheme transform;
} parameters;

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const kem *original = ((const parameters *)self->parameters)->original;
  const size_t vector_bytes = self->lengths.secret_key - 2 * SEED;
  uint8_t full_key[2 * VECTOR_BYTES(MLKEM_MAX_K) + 3 * SEED];
  original->keygen(original, public_key, full_key, seed);
  memcpy(secret_key, full_key, vector_bytes);
  memcpy(secret_key + vector_bytes, full_key + original->lengths.secret_key - 2 * SEED, 2 * SEED);
  secret_wipe(full_key, sizeof full_key);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  const parameters *set = self->parameters;
  const mlkem_parameters *lattice = set->original->parameters;
  const int k = lattice->k;
  const uint8_t *message = coins, *r = coins + SEED;
  poly key[PKE_S(MLKEM_MAX_K)];
  uint8_t public_hash[SEED];
  pke_noise noise;
  hash_queue queue;

  for (int i = 0; i < k; i++) {
    poly_unpack(&key[PKE_T(k) + i], public_key + VECTOR_BYTES(i), 12);
    if (!poly_is_reduced(&key[PKE_T(k) + i])) {
      return KEM_BAD_PUBLIC_KEY;
    }
  }
  hash_queue_init(&queue);
  hash_queue_add(&queue, mlkem_hash_h(public_hash, public_key, self->lengths.public_key));
  mlkem_queue_matrix(&queue, key, public_key + VECTOR_BYTES(k), k);
  mlkem_queue_noise(&queue, &noise, r, lattice->eta1, 0, k);
  mlkem_queue_noise(&queue, &noise, r, MLKEM_ETA2, k, k + 1);
  hash_queue_finish(&queue);
  pke_encrypt(lattice, cipher_text, key, message, &noise);
  etm_seal(&set->transform, cipher_text, shared_secret, message, public_hash);
  secret_wipe(&noise, sizeof noise);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  const parameters *set = self->parameters;
  const mlkem_parameters *lattice = set->original->parameters;
  const int k = lattice->k;
  const uint8_t *z = secret_key + self->lengths.secret_key - SEED, *public_hash = z - SEED;
  poly key[PKE_END(MLKEM_MAX_K)];
  uint8_t message[SEED];

  for (int i = 0; i < k; i++) {
    poly_unpack(&key[PKE_S(k) + i], secret_key + VECTOR_BYTES(i), 12);
  }
  pke_decrypt(lattice, message, key, cipher_text);
  etm_open(&set->transform, shared_secret, cipher_text, message, public_hash, z, 0);
  secret_wipe(key + PKE_S(k), k * sizeof(poly));
  secret_wipe(message, sizeof message);
  return KEM_OK;
}

#define WITH_MAC(mac, original, k, du, dv)                                                         \
  {                                                                                                \
      .lengths = {.public_key = VECTOR_BYTES(k) + SEED,                                            \
                  .secret_key = VECTOR_BYTES(k) + 2 * SEED,                                        \
                  .cipher_text = ENCRYPTION_BYTES(k, du, dv) + MAC_TAG_BYTES(mac),                 \
                  .shared_secret = ETM_KEY_BYTES,                                                  \
                  .seed = 2 * SEED,                                                                \
                  .coins = 2 * SEED},                                                              \
      .parameters =                                                                                \
          &(const parameters){&original, {mac, SEED, ENCRYPTION_BYTES(k, du, dv), true}},          \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
  }

const kem mlkem_etm_kems[3][MAC_COUNT] = {
    {FOR_EACH_MAC(WITH_MAC, mlkem_512, 2, 10, 4)},
    {FOR_EACH_MAC(WITH_MAC, mlkem_768, 3, 10, 4)},
    {FOR_EACH_MAC(WITH_MAC, mlkem_1024, 4, 11, 5)},
};
