// FIPS 203, sections 6 and 7. An operation on key bytes is the operation on a prepared key, begun
// while the hashes that prepare the key are still in the queue.
#include "mlkem/mlkem.h"

#include "common/secret.h"
#include "mlkem/hashes.h"
#include "mlkem/pke.h"

#define SEED MLKEM_SEED_BYTES

// A public key is t̂ ‖ ρ, and a secret key is ŝ ‖ public key ‖ H(public key) ‖ z.
#define VECTOR_BYTES(k) ((k) * POLY_BYTES(12))
#define PUBLIC_KEY_BYTES(k) (VECTOR_BYTES(k) + SEED)
#define SECRET_KEY_BYTES(k) (VECTOR_BYTES(k) + PUBLIC_KEY_BYTES(k) + 2 * SEED)
#define CIPHER_TEXT_BYTES(k, du, dv) ((k) * POLY_BYTES(du) + POLY_BYTES(dv))
#define MAX_CIPHER_TEXT_BYTES CIPHER_TEXT_BYTES(MLKEM_MAX_K, 11, 5)

// A public one has zeros for z and stops before ŝ.
typedef struct {
  uint8_t public_hash[SEED];
  uint8_t z[SEED];
  poly rows[];
} prepared_key;

#define PREPARED_BYTES(polys) (sizeof(prepared_key) + (polys) * sizeof(poly))
_Static_assert(_Alignof(prepared_key) <= KEM_PREPARED_ALIGNMENT, "callers align prepared keys");

static int rank(const kem *self) { return ((const mlkem_parameters *)self->parameters)->k; }

static void wipe_secret_parts(prepared_key *key, int k) {
  secret_wipe(key->z, SEED);
  secret_wipe(key->rows + PKE_S(k), k * sizeof(poly));
}

OUT_OF_LINE static void unpack_vector(poly *vector, const uint8_t *bytes, int k) {
  for (int i = 0; i < k; i++) {
    poly_unpack(&vector[i], bytes + VECTOR_BYTES(i), 12);
  }
}

// Does the modulus check (section 7.2) and the hash, and leaves some of the matrix in the queue.
static bool begin_public_key(hash_queue *queue, prepared_key *key, const uint8_t *public_key,
                             int k) {
  poly *t = key->rows + PKE_T(k);
  unpack_vector(t, public_key, k);
  for (int i = 0; i < k; i++) {
    if (!poly_is_reduced(&t[i])) {
      return false;
    }
  }
  memset(key->z, 0, SEED);
  hash_queue_init(queue);
  mlkem_queue_matrix(queue, key->rows, public_key + VECTOR_BYTES(k), k);
  hash_queue_run(queue, mlkem_hash_h(key->public_hash, public_key, PUBLIC_KEY_BYTES(k)));
  return true;
}

// Leaves the matrix in the queue, and the hash that check_secret_key needs.
static void begin_secret_key(hash_queue *queue, prepared_key *key, uint8_t *computed_hash,
                             const uint8_t *secret_key, int k) {
  const uint8_t *public_key = secret_key + VECTOR_BYTES(k);
  const uint8_t *stored_hash = public_key + PUBLIC_KEY_BYTES(k);
  secret_declassify(public_key, PUBLIC_KEY_BYTES(k) + SEED); // the public key and its hash
  unpack_vector(key->rows + PKE_S(k), secret_key, k);
  unpack_vector(key->rows + PKE_T(k), public_key, k);
  memcpy(key->public_hash, stored_hash, SEED);
  memcpy(key->z, stored_hash + SEED, SEED);
  hash_queue_init(queue);
  mlkem_queue_matrix(queue, key->rows, public_key + VECTOR_BYTES(k), k);
  hash_queue_add_first(queue, mlkem_hash_h(computed_hash, public_key, PUBLIC_KEY_BYTES(k)));
}

// The hash check (section 7.3).
static kem_status check_secret_key(const prepared_key *key, const uint8_t *computed_hash) {
  return secret_mask_if_different(key->public_hash, computed_hash, SEED) ? KEM_BAD_SECRET_KEY
                                                                         : KEM_OK;
}

// What encapsulation and decapsulation share: (K, r) = G(m ‖ h), then encryption of m under r.
// Finishes the queue before it reads the rows.
OUT_OF_LINE static void derive_and_encrypt(const mlkem_parameters *set, hash_queue *queue,
                                           uint8_t *cipher_text, uint8_t *shared_secret,
                                           const prepared_key *key, const uint8_t *message) {
  struct {
    uint8_t key_and_r[2 * SEED];
    pke_noise noise;
  } secrets;
  const uint8_t *r = secrets.key_and_r + SEED;

  hash_queue_run(queue, mlkem_hash_g(secrets.key_and_r, message, key->public_hash, SEED));
  mlkem_queue_noise(queue, &secrets.noise, r, set->eta1, 0, set->k);
  mlkem_queue_noise(queue, &secrets.noise, r, MLKEM_ETA2, set->k, set->k + 1);
  hash_queue_finish(queue);
  pke_encrypt(set, cipher_text, key->rows, message, &secrets.noise);
  memcpy(shared_secret, secrets.key_and_r, SEED);
  secret_wipe(&secrets, sizeof secrets);
}

// Algorithm 18. Finishes the queue.
static void decapsulate_in_queue(const kem *self, hash_queue *queue, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const prepared_key *key) {
  const mlkem_parameters *set = self->parameters;
  const uint32_t length = self->lengths.cipher_text;
  struct {
    uint8_t message[SEED];
    uint8_t accepted[SEED];
    uint8_t rejected[SEED];
    uint8_t expected[MAX_CIPHER_TEXT_BYTES];
  } secrets;

  hash_queue_add_first(queue, mlkem_hash_j(secrets.rejected, key->z, cipher_text, length));
  pke_decrypt(set, secrets.message, key->rows, cipher_text);
  derive_and_encrypt(set, queue, secrets.expected, secrets.accepted, key, secrets.message);
  uint32_t forged = secret_mask_if_different(cipher_text, secrets.expected, length);
  secret_copy_if(secrets.accepted, secrets.rejected, SEED, forged);
  memcpy(shared_secret, secrets.accepted, SEED);
  secret_wipe(&secrets, sizeof secrets);
}

// Makes t̂[i] and writes it to the public key.
static void publish(const mlkem_parameters *set, uint8_t *public_key, poly *rows,
                    const poly_factor *s, const pke_noise *noise, int i) {
  const poly *t = rows + PKE_T(set->k) + i;
  pke_make_t(set, rows, s, noise, i);
  secret_declassify(t, sizeof *t);
  poly_pack_loosely(public_key + VECTOR_BYTES(i), t, 12);
}

// Algorithm 16. The public key's hash would run alone at the end. So some hashes that only the last
// polynomial needs are held back, to run beside the hashing of the others.
static void keygen_prepared(const kem *self, uint8_t *public_key, void *prepared,
                            const uint8_t *seed) {
  const mlkem_parameters *set = self->parameters;
  const int k = set->k, early_entries = k * k - 2;
  const uint32_t early_bytes = SHA3_256_RATE * (3 * k - 4); // the whole blocks before t̂[k - 1]
  const uint8_t k_byte = (uint8_t)k;
  prepared_key *key = prepared;
  struct {
    uint8_t rho_and_sigma[2 * SEED];
    pke_noise noise;
    poly_factor s[MLKEM_MAX_K];
  } secrets;
  const uint8_t *rho = secrets.rho_and_sigma, *sigma = rho + SEED;
  hash_queue queue;
  sponge hash;

  hash_queue_init(&queue);
  hash_queue_run(&queue, mlkem_hash_g(secrets.rho_and_sigma, seed, &k_byte, 1));
  secret_declassify(rho, SEED); // part of the public key
  mlkem_queue_entries(&queue, key->rows, rho, k, 0, early_entries);
  mlkem_queue_noise(&queue, &secrets.noise, sigma, set->eta1, 0, 2 * k - 1);
  hash_queue_leave(&queue, 0);
  pke_make_s(set, key->rows, secrets.s, &secrets.noise);
  for (int i = 0; i < k - 1; i++) {
    publish(set, public_key, key->rows, secrets.s, &secrets.noise, i);
  }

  sponge_init(&hash, SHA3_256_RATE);
  hash_queue_add(&queue, hash_job_for_sponge(&hash, public_key, early_bytes));
  mlkem_queue_entries(&queue, key->rows, rho, k, early_entries, k * k);
  mlkem_queue_noise(&queue, &secrets.noise, sigma, set->eta1, 2 * k - 1, 1);
  hash_queue_finish(&queue);
  publish(set, public_key, key->rows, secrets.s, &secrets.noise, k - 1);
  memcpy(public_key + VECTOR_BYTES(k), rho, SEED);

  sponge_absorb(&hash, public_key + early_bytes, PUBLIC_KEY_BYTES(k) - early_bytes);
  sponge_finish(&hash, SHA3_SUFFIX);
  sponge_squeeze(&hash, key->public_hash, SEED);
  memcpy(key->z, seed + SEED, SEED);
  secret_wipe(&secrets, sizeof secrets);
}

OUT_OF_LINE static void keygen(const kem *self, prepared_key *key, uint8_t *public_key,
                               uint8_t *secret_key, const uint8_t *seed) {
  const int k = rank(self);

  keygen_prepared(self, public_key, key, seed);
  ROLLED for (int i = 0; i < k; i++) {
    poly_pack_loosely(secret_key + VECTOR_BYTES(i), key->rows + PKE_S(k) + i, 12);
  }
  memcpy(secret_key + VECTOR_BYTES(k), public_key, PUBLIC_KEY_BYTES(k));
  memcpy(secret_key + SECRET_KEY_BYTES(k) - 2 * SEED, key->public_hash, SEED);
  memcpy(secret_key + SECRET_KEY_BYTES(k) - SEED, key->z, SEED);
  wipe_secret_parts(key, k);
}

OUT_OF_LINE static kem_status encapsulate(const kem *self, prepared_key *key, uint8_t *cipher_text,
                                          uint8_t *shared_secret, const uint8_t *public_key,
                                          const uint8_t *coins) {
  hash_queue queue;
  if (!begin_public_key(&queue, key, public_key, rank(self))) {
    return KEM_BAD_PUBLIC_KEY;
  }
  derive_and_encrypt(self->parameters, &queue, cipher_text, shared_secret, key, coins);
  return KEM_OK;
}

// The hash check shares its permutations with the work, so its verdict comes last.
OUT_OF_LINE static kem_status decapsulate(const kem *self, prepared_key *key,
                                          uint8_t *shared_secret, const uint8_t *cipher_text,
                                          const uint8_t *secret_key) {
  hash_queue queue;
  uint8_t computed_hash[SEED];
  begin_secret_key(&queue, key, computed_hash, secret_key, rank(self));
  decapsulate_in_queue(self, &queue, shared_secret, cipher_text, key);
  wipe_secret_parts(key, rank(self));
  kem_status status = check_secret_key(key, computed_hash);
  if (status != KEM_OK) {
    secret_wipe(shared_secret, SEED);
  }
  return status;
}

static kem_status prepare_public(const kem *self, void *prepared, const uint8_t *public_key) {
  hash_queue queue;
  if (!begin_public_key(&queue, prepared, public_key, rank(self))) {
    secret_wipe(prepared, self->lengths.prepared_public);
    return KEM_BAD_PUBLIC_KEY;
  }
  hash_queue_finish(&queue);
  return KEM_OK;
}

static kem_status prepare_secret(const kem *self, void *prepared, const uint8_t *secret_key) {
  hash_queue queue;
  uint8_t computed_hash[SEED];
  begin_secret_key(&queue, prepared, computed_hash, secret_key, rank(self));
  hash_queue_finish(&queue);
  kem_status status = check_secret_key(prepared, computed_hash);
  if (status != KEM_OK) {
    secret_wipe(prepared, self->lengths.prepared_secret);
  }
  return status;
}

static void encapsulate_prepared(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                                 const void *prepared, const uint8_t *coins) {
  hash_queue queue;
  hash_queue_init(&queue);
  derive_and_encrypt(self->parameters, &queue, cipher_text, shared_secret, prepared, coins);
}

static void decapsulate_prepared(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const void *prepared) {
  hash_queue queue;
  hash_queue_init(&queue);
  decapsulate_in_queue(self, &queue, shared_secret, cipher_text, prepared);
}

// The operations on key bytes, each with room on the stack for a key of its own set's size.
// JavaScript wipes all the stack that a call can use.
#define WITH_TEMPORARY_KEY(k)                                                                      \
  typedef union {                                                                                  \
    prepared_key key;                                                                              \
    uint8_t room[PREPARED_BYTES(PKE_END(k))];                                                      \
  } temporary_key_##k;                                                                             \
  static void keygen_##k(const kem *self, uint8_t *public_key, uint8_t *secret_key,                \
                         const uint8_t *seed) {                                                    \
    temporary_key_##k temporary;                                                                   \
    keygen(self, &temporary.key, public_key, secret_key, seed);                                    \
  }                                                                                                \
  static kem_status encapsulate_##k(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret, \
                                    const uint8_t *public_key, const uint8_t *coins) {             \
    temporary_key_##k temporary;                                                                   \
    return encapsulate(self, &temporary.key, cipher_text, shared_secret, public_key, coins);       \
  }                                                                                                \
  static kem_status decapsulate_##k(const kem *self, uint8_t *shared_secret,                       \
                                    const uint8_t *cipher_text, const uint8_t *secret_key) {       \
    temporary_key_##k temporary;                                                                   \
    return decapsulate(self, &temporary.key, shared_secret, cipher_text, secret_key);              \
  }

WITH_TEMPORARY_KEY(2)
WITH_TEMPORARY_KEY(3)
WITH_TEMPORARY_KEY(4)

#define MLKEM(k, eta1, du, dv)                                                                     \
  {                                                                                                \
      .lengths = {.public_key = PUBLIC_KEY_BYTES(k),                                               \
                  .secret_key = SECRET_KEY_BYTES(k),                                               \
                  .cipher_text = CIPHER_TEXT_BYTES(k, du, dv),                                     \
                  .shared_secret = SEED,                                                           \
                  .seed = 2 * SEED,                                                                \
                  .coins = SEED,                                                                   \
                  .prepared_public = PREPARED_BYTES(PKE_S(k)),                                     \
                  .prepared_secret = PREPARED_BYTES(PKE_END(k))},                                  \
      .parameters = &(const mlkem_parameters){k, eta1, du, dv},                                    \
      .keygen = keygen_##k,                                                                        \
      .encapsulate = encapsulate_##k,                                                              \
      .decapsulate = decapsulate_##k,                                                              \
      .prepare_public = prepare_public,                                                            \
      .prepare_secret = prepare_secret,                                                            \
      .keygen_prepared = keygen_prepared,                                                          \
      .encapsulate_prepared = encapsulate_prepared,                                                \
      .decapsulate_prepared = decapsulate_prepared,                                                \
  }

const kem mlkem_512 = MLKEM(2, 3, 10, 4);
const kem mlkem_768 = MLKEM(3, 2, 10, 4);
const kem mlkem_1024 = MLKEM(4, 2, 11, 5);
