// K-PKE (FIPS 203, section 5) in the shape of a KEM, as FO_AKE uses it. The coins are the message
// m, the cipher text is Enc(key, m; SHA3-256("G" ‖ m)), and the shared secret is m itself.
#include "common/export.h"
#include "common/secret.h"
#include "keccak/sha3.h"
#include "kem/kem.h"
#include "mlkem/hashes.h"
#include "mlkem/pke.h"

#define SEED MLKEM_SEED_BYTES
#define PACKED_POLY POLY_BYTES(12)
#define CIPHER_BYTES(k, du, dv) ((k) * POLY_BYTES(du) + POLY_BYTES(dv))

// A public key is t̂ ‖ ρ, and a secret key is ŝ ‖ public key ‖ z.
typedef struct {
  uint8_t z[SEED];
  poly rows[PKE_END(MLKEM_MAX_K)];
} expanded_key;

// A prepared key is an expanded one cut off after its last row.
#define PREPARED_BYTES(polys) (offsetof(expanded_key, rows) + (polys) * sizeof(poly))

static poly *rows_of(void *key) { return ((expanded_key *)key)->rows; }

static const poly *read_rows(const void *key) { return ((const expanded_key *)key)->rows; }

static kem_status prepare_public(const kem *self, void *key, const uint8_t *public_key) {
  const int k = ((const mlkem_parameters *)self->parameters)->k;
  poly *t = rows_of(key) + PKE_T(k);
  for (int i = 0; i < k; i++) {
    poly_unpack(&t[i], public_key + i * PACKED_POLY, 12);
    if (!poly_is_reduced(&t[i])) {
      return KEM_BAD_PUBLIC_KEY;
    }
  }
  hash_queue queue;
  hash_queue_init(&queue);
  mlkem_queue_matrix(&queue, rows_of(key), public_key + k * PACKED_POLY, k);
  hash_queue_finish(&queue);
  return KEM_OK;
}

static void unpack_secret(void *key, const uint8_t *secret_key, int k) {
  for (int i = 0; i < k; i++) {
    poly_unpack(rows_of(key) + PKE_S(k) + i, secret_key + i * PACKED_POLY, 12);
  }
}

static kem_status prepare_secret(const kem *self, void *key, const uint8_t *secret_key) {
  const int k = ((const mlkem_parameters *)self->parameters)->k;
  const uint8_t *public_key = secret_key + k * PACKED_POLY;
  secret_declassify(public_key, self->lengths.public_key);
  if (prepare_public(self, key, public_key) != KEM_OK) {
    return KEM_BAD_SECRET_KEY;
  }
  unpack_secret(key, secret_key, k);
  memcpy(key, public_key + self->lengths.public_key, SEED);
  return KEM_OK;
}

// The key pair is ML-KEM's, without the hash of the public key, which nothing here needs.
static void keygen_prepared(const kem *self, uint8_t *public_key, void *key, const uint8_t *seed) {
  const mlkem_parameters *set = self->parameters;
  const uint8_t k = (uint8_t)set->k;
  struct {
    uint8_t rho[SEED], sigma[SEED];
    pke_noise noise;
  } secrets;
  hash_queue queue;

  hash_queue_init(&queue);
  hash_queue_run(&queue, mlkem_hash_g((uint8_t *)&secrets, seed, &k, 1));
  secret_declassify(secrets.rho, SEED);
  mlkem_queue_noise(&queue, &secrets.noise, secrets.sigma, set->eta1, 0, 2 * k);
  mlkem_queue_matrix(&queue, rows_of(key), secrets.rho, k);
  hash_queue_finish(&queue);
  pke_keygen(set, rows_of(key), &secrets.noise);
  for (int i = 0; i < k; i++) {
    poly_pack(public_key + i * PACKED_POLY, rows_of(key) + PKE_T(k) + i, 12);
  }
  memcpy(public_key + k * PACKED_POLY, secrets.rho, SEED);
  memcpy(key, seed + SEED, SEED);
  secret_wipe(&secrets, sizeof secrets);
}

static void encapsulate_prepared(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                                 const void *key, const uint8_t *message) {
  const mlkem_parameters *set = self->parameters;
  struct {
    uint8_t labelled[1 + SEED], r[SEED];
    pke_noise noise;
  } secrets;
  hash_queue queue;

  secrets.labelled[0] = 'G';
  memcpy(secrets.labelled + 1, message, SEED);
  sha3_256(secrets.r, secrets.labelled, sizeof secrets.labelled);
  hash_queue_init(&queue);
  mlkem_queue_noise(&queue, &secrets.noise, secrets.r, set->eta1, 0, set->k);
  mlkem_queue_noise(&queue, &secrets.noise, secrets.r, MLKEM_ETA2, set->k, set->k + 1);
  hash_queue_finish(&queue);
  pke_encrypt(set, cipher_text, read_rows(key), message, &secrets.noise);
  memcpy(shared_secret, message, SEED);
  secret_wipe(&secrets, sizeof secrets);
}

// For long-term keys: m if it encrypts to this cipher text again, else J(z ‖ cipher text).
static void decapsulate_prepared(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const void *key) {
  const uint32_t length = self->lengths.cipher_text;
  struct {
    uint8_t message[SEED], rejected[SEED], again[CIPHER_BYTES(MLKEM_MAX_K, 11, 5)];
  } secrets;
  hash_queue queue;

  hash_queue_init(&queue);
  hash_queue_add(&queue, mlkem_hash_j(secrets.rejected, key, cipher_text, length));
  hash_queue_finish(&queue);
  pke_decrypt(self->parameters, secrets.message, read_rows(key), cipher_text);
  encapsulate_prepared(self, secrets.again, shared_secret, key, secrets.message);
  secret_copy_if(shared_secret, secrets.rejected, SEED,
                 secret_mask_if_different(cipher_text, secrets.again, length));
  secret_wipe(&secrets, sizeof secrets);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const int k = ((const mlkem_parameters *)self->parameters)->k;
  expanded_key key;
  keygen_prepared(self, public_key, &key, seed);
  for (int i = 0; i < k; i++) {
    poly_pack(secret_key + i * PACKED_POLY, key.rows + PKE_S(k) + i, 12);
  }
  memcpy(secret_key + k * PACKED_POLY, public_key, self->lengths.public_key);
  memcpy(secret_key + self->lengths.secret_key - SEED, key.z, SEED);
  secret_wipe(&key, sizeof key);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *message) {
  expanded_key key;
  kem_status status = prepare_public(self, &key, public_key);
  if (status == KEM_OK) {
    encapsulate_prepared(self, cipher_text, shared_secret, &key, message);
  }
  return status;
}

static kem_status decapsulate_checked(const kem *self, uint8_t *shared_secret,
                                      const uint8_t *cipher_text, const uint8_t *secret_key) {
  expanded_key key;
  kem_status status = prepare_secret(self, &key, secret_key);
  if (status == KEM_OK) {
    decapsulate_prepared(self, shared_secret, cipher_text, &key);
  }
  secret_wipe(&key, sizeof key);
  return status;
}

// For a key that decrypts once: chosen cipher texts would reveal it.
static kem_status decapsulate_unchecked(const kem *self, uint8_t *shared_secret,
                                        const uint8_t *cipher_text, const uint8_t *secret_key) {
  const mlkem_parameters *set = self->parameters;
  expanded_key key;
  unpack_secret(&key, secret_key, set->k);
  pke_decrypt(set, shared_secret, key.rows, cipher_text);
  secret_wipe(key.rows + PKE_S(set->k), set->k * sizeof(poly));
  return KEM_OK;
}

#define COMMON_FIELDS(k, eta1, du, dv)                                                             \
  .lengths.public_key = (k) * PACKED_POLY + SEED,                                                  \
  .lengths.secret_key = 2 * ((k) * PACKED_POLY + SEED),                                            \
  .lengths.cipher_text = CIPHER_BYTES(k, du, dv), .lengths.shared_secret = SEED,                   \
  .lengths.seed = 2 * SEED, .lengths.coins = SEED,                                                 \
  .parameters = &(const mlkem_parameters){k, eta1, du, dv}, .keygen = keygen,                      \
  .encapsulate = encapsulate

#define CHECKED(k, eta1, du, dv)                                                                   \
  {COMMON_FIELDS(k, eta1, du, dv),                                                                 \
   .lengths.prepared_public = PREPARED_BYTES(PKE_S(k)),                                            \
   .lengths.prepared_secret = PREPARED_BYTES(PKE_END(k)),                                          \
   .decapsulate = decapsulate_checked,                                                             \
   .prepare_public = prepare_public,                                                               \
   .prepare_secret = prepare_secret,                                                               \
   .keygen_prepared = keygen_prepared,                                                             \
   .encapsulate_prepared = encapsulate_prepared,                                                   \
   .decapsulate_prepared = decapsulate_prepared}

#define UNCHECKED(k, eta1, du, dv)                                                                 \
  {COMMON_FIELDS(k, eta1, du, dv), .decapsulate = decapsulate_unchecked}

static const kem checked[] = {CHECKED(2, 3, 10, 4), CHECKED(3, 2, 10, 4), CHECKED(4, 2, 11, 5)};
static const kem unchecked[] = {UNCHECKED(2, 3, 10, 4), UNCHECKED(3, 2, 10, 4),
                                UNCHECKED(4, 2, 11, 5)};

// k is 2, 3 or 4.
EXPORT(const kem *, kem_kpke_checked)(int k) { return &checked[k - 2]; }

EXPORT(const kem *, kem_kpke_unchecked)(int k) { return &unchecked[k - 2]; }
