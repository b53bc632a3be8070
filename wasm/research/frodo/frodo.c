// FrodoKEM's Fujisaki-Okamoto transform, with implicit rejection.
//
//   secret key  s ‖ public key ‖ Sᵀ ‖ hash of the public key
//
// Keys are never prepared: all that would be worth keeping is A, which takes up to 3.6 MB.
#include "research/frodo/frodo.h"

#include "common/secret.h"
#include "keccak/sha3.h"
#include "research/frodo/pke.h"

#define MAX_KEY_BYTES 32
#define MAX_CIPHER_BYTES FRODO_CIPHER_BYTES(FRODO_MAX_N, 16)

typedef struct {
  const uint8_t *bytes;
  size_t length;
} span;

static const span nothing = {NULL, 0};

static void hash(const kem *self, uint8_t *output, size_t length, span first, span second) {
  const frodo_parameters *set = self->parameters;
  sponge state;
  sponge_init(&state, set->hash_rate);
  sponge_absorb(&state, first.bytes, first.length);
  sponge_absorb(&state, second.bytes, second.length);
  sponge_finish(&state, SHAKE_SUFFIX);
  sponge_squeeze(&state, output, length);
  secret_wipe(&state, sizeof state);
}

static void hash_public_key(const kem *self, uint8_t *key_hash, const uint8_t *public_key) {
  const span whole = {public_key, self->lengths.public_key};
  hash(self, key_hash, self->lengths.shared_secret, whole, nothing);
}

static void derive_shared_secret(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const uint8_t *key) {
  const size_t size = self->lengths.shared_secret;
  hash(self, shared_secret, size, (span){cipher_text, self->lengths.cipher_text},
       (span){key, size});
}

// Encrypts with noise that the message determines, and gives the key k that goes with it.
static void encrypt(const kem *self, uint8_t *cipher_text, uint8_t *key, const uint8_t *message,
                    const uint8_t *public_key, const uint8_t *key_hash) {
  const size_t size = self->lengths.shared_secret;
  uint8_t seed_and_key[2 * MAX_KEY_BYTES];
  hash(self, seed_and_key, 2 * size, (span){key_hash, size}, (span){message, size});
  frodo_pke_encrypt(self->parameters, cipher_text, message, public_key, seed_and_key);
  memcpy(key, seed_and_key + size, size);
  secret_wipe(seed_and_key, sizeof seed_and_key);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const size_t size = self->lengths.shared_secret, public_bytes = self->lengths.public_key;
  hash(self, public_key, FRODO_SEED_A_BYTES, (span){seed + 2 * size, FRODO_SEED_A_BYTES}, nothing);
  frodo_pke_keygen(self->parameters, public_key, secret_key + size + public_bytes, seed + size);
  memcpy(secret_key, seed, size);
  memcpy(secret_key + size, public_key, public_bytes);
  hash_public_key(self, secret_key + self->lengths.secret_key - size, public_key);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  uint8_t key_hash[MAX_KEY_BYTES], key[MAX_KEY_BYTES];
  hash_public_key(self, key_hash, public_key);
  encrypt(self, cipher_text, key, coins, public_key, key_hash);
  derive_shared_secret(self, shared_secret, cipher_text, key);
  secret_wipe(key, sizeof key);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  const size_t size = self->lengths.shared_secret;
  const uint8_t *rejection_key = secret_key, *public_key = secret_key + size;
  const uint8_t *key_hash = secret_key + self->lengths.secret_key - size;
  uint8_t message[MAX_KEY_BYTES], key[MAX_KEY_BYTES], expected[MAX_CIPHER_BYTES];

  frodo_pke_decrypt(self->parameters, message, cipher_text, public_key + self->lengths.public_key);
  encrypt(self, expected, key, message, public_key, key_hash);
  // Packing has no spare bits, so equal bytes mean equal matrices.
  uint32_t rejected = secret_mask_if_different(expected, cipher_text, self->lengths.cipher_text);
  secret_copy_if(key, rejection_key, size, rejected);
  derive_shared_secret(self, shared_secret, cipher_text, key);

  secret_wipe(message, sizeof message);
  secret_wipe(key, sizeof key);
  secret_wipe(expected, sizeof expected);
  return KEM_OK;
}

#define DEFINE_SET(n, q_bits, message_bits, hash_rate, ...)                                        \
  _Static_assert(n % 16 == 0 && n <= FRODO_MAX_N &&                                                \
                     FRODO_MESSAGE_BYTES(message_bits) <= MAX_KEY_BYTES,                           \
                 "The set must fit the vectors and the buffers.");                                 \
  const kem frodo_##n = {                                                                          \
      .lengths = {.public_key = FRODO_PUBLIC_BYTES(n, q_bits),                                     \
                  .secret_key = FRODO_PUBLIC_BYTES(n, q_bits) + FRODO_SECRET_BYTES(n) +            \
                                2 * FRODO_MESSAGE_BYTES(message_bits),                             \
                  .cipher_text = FRODO_CIPHER_BYTES(n, q_bits),                                    \
                  .shared_secret = FRODO_MESSAGE_BYTES(message_bits),                              \
                  .seed = 2 * FRODO_MESSAGE_BYTES(message_bits) + FRODO_SEED_A_BYTES,              \
                  .coins = FRODO_MESSAGE_BYTES(message_bits)},                                     \
      .parameters = &(const frodo_parameters){n, q_bits, message_bits, hash_rate, {__VA_ARGS__}},  \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
  }

DEFINE_SET(640, 15, 2, SHAKE128_RATE, 4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689,
           32745, 32762, 32766);
DEFINE_SET(976, 16, 3, SHAKE256_RATE, 5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760,
           32766);
DEFINE_SET(1344, 16, 4, SHAKE256_RATE, 9142, 23462, 30338, 32361, 32725, 32765);
