// Saber.KEM. The matrix is one long SHAKE128 stream, so it keeps one Keccak lane busy while the
// hashes that depend on each other take turns in another.
//
//   public key       b ‖ seed of the matrix
//   secret key       s ‖ public key ‖ SHA3-256(public key) ‖ z
//   prepared public  public key ‖ SHA3-256(public key) ‖ matrix
//   prepared secret  secret key ‖ matrix
#include "research/saber/saber.h"

#include "common/secret.h"
#include "keccak/queue.h"
#include "research/saber/pke.h"

#define SEED_BYTES 32
#define HASH_BYTES 32

#define MAX_MATRIX_BYTES SABER_MATRIX_BYTES(SABER_MAX_RANK)
#define MAX_NOISE_BYTES SABER_NOISE_BYTES(3, 8)
#define MAX_CIPHER_BYTES SABER_CIPHER_BYTES(SABER_MAX_RANK, 6)

// What encapsulation derives, and decapsulation derives again.
typedef struct {
  uint8_t message[SABER_MESSAGE_BYTES];
  uint8_t key_and_seed[HASH_BYTES + SEED_BYTES]; // K̂ ‖ r
  uint8_t noise[MAX_NOISE_BYTES];
} derivation;

static hash_job sha3_256_job(uint8_t *digest, const uint8_t *input, uint32_t length) {
  return (hash_job){.head = input,
                    .tail = input + HASH_HEAD_BYTES,
                    .tail_length = length - HASH_HEAD_BYTES,
                    .output = digest,
                    .wanted = HASH_BYTES,
                    .rate = SHA3_256_RATE,
                    .suffix = SHA3_SUFFIX};
}

static hash_job expansion_job(uint8_t *stream, int length, const uint8_t seed[SEED_BYTES]) {
  return (hash_job){.head = seed,
                    .tail = seed,
                    .output = stream,
                    .wanted = (uint32_t)length,
                    .rate = SHAKE128_RATE,
                    .suffix = SHAKE_SUFFIX};
}

static hash_job matrix_job(const saber_parameters *set, uint8_t *matrix,
                           const uint8_t *public_key) {
  const uint8_t *seed = public_key + SABER_ROUNDED_BYTES(set->rank);
  return expansion_job(matrix, SABER_MATRIX_BYTES(set->rank), seed);
}

static hash_job noise_job(const saber_parameters *set, uint8_t *noise, const uint8_t *seed) {
  return expansion_job(noise, SABER_NOISE_BYTES(set->rank, set->mu), seed);
}

static const uint8_t *public_key_in(const kem *self, const uint8_t *secret_key) {
  const saber_parameters *set = self->parameters;
  return secret_key + SABER_SECRET_BYTES(set->rank);
}

// Encrypts the derivation's message. The matrix may still be in the queue, which this finishes.
static void encrypt(const saber_parameters *set, uint8_t *cipher_text, derivation *derived,
                    hash_queue *queue, const uint8_t *public_key, const uint8_t *key_hash,
                    const uint8_t *matrix) {
  hash_queue_run(queue, (hash_job){.head = derived->message,
                                   .tail = key_hash,
                                   .tail_length = HASH_BYTES,
                                   .output = derived->key_and_seed,
                                   .wanted = sizeof derived->key_and_seed,
                                   .rate = SHA3_512_RATE,
                                   .suffix = SHA3_SUFFIX});
  hash_queue_add(queue, noise_job(set, derived->noise, derived->key_and_seed + HASH_BYTES));
  hash_queue_finish(queue);
  saber_pke_encrypt(set, cipher_text, derived->message, public_key, matrix, derived->noise);
}

static void generate(const kem *self, uint8_t *public_key, uint8_t *secret_key, uint8_t *matrix,
                     const uint8_t *seed) {
  const saber_parameters *set = self->parameters;
  const uint32_t public_bytes = self->lengths.public_key;
  uint8_t noise[MAX_NOISE_BYTES];
  hash_queue queue;
  hash_queue_init(&queue);
  hash_queue_add(&queue, noise_job(set, noise, seed + SEED_BYTES));
  hash_queue_run(&queue, expansion_job(public_key + public_bytes - SEED_BYTES, SEED_BYTES, seed));
  hash_queue_add(&queue, matrix_job(set, matrix, public_key));
  hash_queue_finish(&queue);
  saber_pke_keygen(set, public_key, secret_key, matrix, noise);
  secret_wipe(noise, sizeof noise);

  uint8_t *copy = secret_key + SABER_SECRET_BYTES(set->rank);
  memcpy(copy, public_key, public_bytes);
  sha3_256(copy + public_bytes, public_key, public_bytes);
  memcpy(copy + public_bytes + HASH_BYTES, seed + 2 * SEED_BYTES, SEED_BYTES);
}

static void finish_encapsulating(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                                 derivation *derived, hash_queue *queue, const uint8_t *public_key,
                                 const uint8_t *key_hash, const uint8_t *matrix) {
  encrypt(self->parameters, cipher_text, derived, queue, public_key, key_hash, matrix);
  sha3_256(derived->key_and_seed + HASH_BYTES, cipher_text, self->lengths.cipher_text);
  sha3_256(shared_secret, derived->key_and_seed, sizeof derived->key_and_seed);
  secret_wipe(derived, sizeof *derived);
}

static void finish_decapsulating(const kem *self, uint8_t *shared_secret, hash_queue *queue,
                                 const uint8_t *cipher_text, const uint8_t *secret_key,
                                 const uint8_t *matrix) {
  const uint8_t *public_key = public_key_in(self, secret_key);
  const uint8_t *key_hash = public_key + self->lengths.public_key, *z = key_hash + HASH_BYTES;
  uint8_t expected[MAX_CIPHER_BYTES], key_and_hash[2 * HASH_BYTES];
  derivation derived;

  hash_queue_add(queue,
                 sha3_256_job(key_and_hash + HASH_BYTES, cipher_text, self->lengths.cipher_text));
  saber_pke_decrypt(self->parameters, derived.message, cipher_text, secret_key);
  encrypt(self->parameters, expected, &derived, queue, public_key, key_hash, matrix);

  uint32_t rejected = secret_mask_if_different(expected, cipher_text, self->lengths.cipher_text);
  memcpy(key_and_hash, derived.key_and_seed, HASH_BYTES);
  secret_copy_if(key_and_hash, z, HASH_BYTES, rejected);
  sha3_256(shared_secret, key_and_hash, sizeof key_and_hash);
  secret_wipe(&derived, sizeof derived);
  secret_wipe(expected, sizeof expected);
  secret_wipe(key_and_hash, sizeof key_and_hash);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  uint8_t matrix[MAX_MATRIX_BYTES];
  generate(self, public_key, secret_key, matrix, seed);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  uint8_t matrix[MAX_MATRIX_BYTES], key_hash[HASH_BYTES];
  derivation derived;
  hash_queue queue;
  hash_queue_init(&queue);
  hash_queue_add(&queue, matrix_job(self->parameters, matrix, public_key));
  hash_queue_run(&queue, sha3_256_job(derived.message, coins, SEED_BYTES));
  hash_queue_run(&queue, sha3_256_job(key_hash, public_key, self->lengths.public_key));
  finish_encapsulating(self, cipher_text, shared_secret, &derived, &queue, public_key, key_hash,
                       matrix);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  uint8_t matrix[MAX_MATRIX_BYTES];
  hash_queue queue;
  hash_queue_init(&queue);
  hash_queue_add(&queue, matrix_job(self->parameters, matrix, public_key_in(self, secret_key)));
  finish_decapsulating(self, shared_secret, &queue, cipher_text, secret_key, matrix);
  return KEM_OK;
}

static kem_status prepare_public(const kem *self, void *prepared, const uint8_t *public_key) {
  uint8_t *key_hash = (uint8_t *)prepared + self->lengths.public_key;
  memcpy(prepared, public_key, self->lengths.public_key);
  hash_queue queue;
  hash_queue_init(&queue);
  hash_queue_add(&queue, matrix_job(self->parameters, key_hash + HASH_BYTES, public_key));
  hash_queue_add(&queue, sha3_256_job(key_hash, public_key, self->lengths.public_key));
  hash_queue_finish(&queue);
  return KEM_OK;
}

static kem_status prepare_secret(const kem *self, void *prepared, const uint8_t *secret_key) {
  const saber_parameters *set = self->parameters;
  const uint8_t *seed = public_key_in(self, secret_key) + SABER_ROUNDED_BYTES(set->rank);
  uint8_t *matrix = (uint8_t *)prepared + self->lengths.secret_key;
  memcpy(prepared, secret_key, self->lengths.secret_key);
  shake128(matrix, (size_t)SABER_MATRIX_BYTES(set->rank), seed, SEED_BYTES);
  return KEM_OK;
}

static void keygen_prepared(const kem *self, uint8_t *public_key, void *prepared,
                            const uint8_t *seed) {
  generate(self, public_key, prepared, (uint8_t *)prepared + self->lengths.secret_key, seed);
}

static void encapsulate_prepared(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                                 const void *prepared, const uint8_t *coins) {
  const uint8_t *key_hash = (const uint8_t *)prepared + self->lengths.public_key;
  derivation derived;
  hash_queue queue;
  hash_queue_init(&queue);
  sha3_256(derived.message, coins, SEED_BYTES);
  finish_encapsulating(self, cipher_text, shared_secret, &derived, &queue, prepared, key_hash,
                       key_hash + HASH_BYTES);
}

static void decapsulate_prepared(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const void *prepared) {
  const uint8_t *matrix = (const uint8_t *)prepared + self->lengths.secret_key;
  hash_queue queue;
  hash_queue_init(&queue);
  finish_decapsulating(self, shared_secret, &queue, cipher_text, prepared, matrix);
}

#define PUBLIC_KEY_BYTES(rank) (SABER_ROUNDED_BYTES(rank) + SEED_BYTES)
#define SECRET_KEY_BYTES(rank)                                                                     \
  (SABER_SECRET_BYTES(rank) + PUBLIC_KEY_BYTES(rank) + HASH_BYTES + SEED_BYTES)

#define DEFINE_SET(name, rank, mu, t_bits)                                                         \
  _Static_assert(rank <= SABER_MAX_RANK && SABER_NOISE_BYTES(rank, mu) <= MAX_NOISE_BYTES &&       \
                     SABER_CIPHER_BYTES(rank, t_bits) <= MAX_CIPHER_BYTES,                         \
                 "The set must fit the buffers.");                                                 \
  const kem name = {                                                                               \
      .lengths = {.public_key = PUBLIC_KEY_BYTES(rank),                                            \
                  .secret_key = SECRET_KEY_BYTES(rank),                                            \
                  .cipher_text = SABER_CIPHER_BYTES(rank, t_bits),                                 \
                  .shared_secret = HASH_BYTES,                                                     \
                  .seed = 3 * SEED_BYTES,                                                          \
                  .coins = SEED_BYTES,                                                             \
                  .prepared_public =                                                               \
                      PUBLIC_KEY_BYTES(rank) + HASH_BYTES + SABER_MATRIX_BYTES(rank),              \
                  .prepared_secret = SECRET_KEY_BYTES(rank) + SABER_MATRIX_BYTES(rank)},           \
      .parameters = &(const saber_parameters){rank, mu, t_bits},                                   \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
      .prepare_public = prepare_public,                                                            \
      .prepare_secret = prepare_secret,                                                            \
      .keygen_prepared = keygen_prepared,                                                          \
      .encapsulate_prepared = encapsulate_prepared,                                                \
      .decapsulate_prepared = decapsulate_prepared,                                                \
  }

DEFINE_SET(saber_light, 2, 10, 3);
DEFINE_SET(saber_standard, 3, 8, 4);
DEFINE_SET(saber_fire, 4, 6, 6);
