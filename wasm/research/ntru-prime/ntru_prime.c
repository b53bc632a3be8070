// What makes a KEM of either core: a hash that confirms the input, re-encryption, and implicit
// rejection.
//
//   secret key   the core's secret key ‖ public key ‖ ρ ‖ hash of the public key
//   cipher text  the core's cipher text ‖ confirmation
#include "research/ntru-prime/ntru_prime.h"

#include "common/secret.h"
#include "research/ntru-prime/core.h"
#include "research/ntru-prime/hash.h"

#define MAX_INPUT_BYTES PRIME_SMALL_BYTES(761)
#define MAX_CORE_SECRET_BYTES (2 * PRIME_SMALL_BYTES(761))
#define MAX_CIPHER_BYTES 1312
#define MAX_SECRET_KEY_BYTES 1763

typedef struct {
  prime_poly key[2];
  uint8_t hash[PRIME_HASH_BYTES];
} prepared_public;

typedef struct {
  prepared_public public_key;
  uint8_t core_key[MAX_CORE_SECRET_BYTES];
  uint8_t rho[MAX_INPUT_BYTES];
} prepared_secret;

// Brings an input to the form in which it is hashed further, which has PRIME_HASH_BYTES.
static void condense(const prime_set *set, uint8_t *input) {
  if (set->core->hashes_input) {
    prime_hash(input, PRIME_INPUT, input, (size_t)set->input_bytes, NULL, 0);
  }
}

// The specification's Hide. It leaves the input condensed.
static void hide(const kem *self, uint8_t *cipher_text, uint8_t *input,
                 const prepared_public *public_key) {
  const prime_set *set = self->parameters;
  set->core->encrypt(set, cipher_text, input, public_key->key);
  condense(set, input);
  prime_hash(cipher_text + self->lengths.cipher_text - PRIME_HASH_BYTES, PRIME_CONFIRMATION, input,
             PRIME_HASH_BYTES, public_key->hash, PRIME_HASH_BYTES);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const prime_set *set = self->parameters;
  const size_t public_bytes = self->lengths.public_key, input_bytes = (size_t)set->input_bytes;
  uint8_t *copy = secret_key + set->secret_bytes, *rho = copy + public_bytes;
  set->core->keygen(set, public_key, secret_key, seed);
  memcpy(copy, public_key, public_bytes);
  memcpy(rho, seed + self->lengths.seed - input_bytes, input_bytes);
  prime_hash(rho + input_bytes, PRIME_PUBLIC_KEY, public_key, public_bytes, NULL, 0);
}

static kem_status prepare_public(const kem *self, void *prepared, const uint8_t *public_key) {
  const prime_set *set = self->parameters;
  prepared_public *own = prepared;
  set->core->decode_public(set, own->key, public_key);
  prime_hash(own->hash, PRIME_PUBLIC_KEY, public_key, self->lengths.public_key, NULL, 0);
  return KEM_OK;
}

static kem_status prepare_secret(const kem *self, void *prepared, const uint8_t *secret_key) {
  const prime_set *set = self->parameters;
  const uint8_t *public_key = secret_key + set->secret_bytes;
  const uint8_t *rho = public_key + self->lengths.public_key;
  prepared_secret *own = memset(prepared, 0, sizeof *own);
  set->core->decode_public(set, own->public_key.key, public_key);
  memcpy(own->public_key.hash, rho + set->input_bytes, PRIME_HASH_BYTES);
  memcpy(own->core_key, secret_key, (size_t)set->secret_bytes);
  memcpy(own->rho, rho, (size_t)set->input_bytes);
  condense(set, own->rho);
  return KEM_OK;
}

static void keygen_prepared(const kem *self, uint8_t *public_key, void *prepared,
                            const uint8_t *seed) {
  uint8_t secret_key[MAX_SECRET_KEY_BYTES];
  keygen(self, public_key, secret_key, seed);
  prepare_secret(self, prepared, secret_key);
  secret_wipe(secret_key, sizeof secret_key);
}

static void encapsulate_prepared(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                                 const void *prepared, const uint8_t *coins) {
  const prime_set *set = self->parameters;
  uint8_t input[MAX_INPUT_BYTES];
  set->core->draw_input(set, input, coins);
  hide(self, cipher_text, input, prepared);
  prime_hash(shared_secret, PRIME_SESSION, input, PRIME_HASH_BYTES, cipher_text,
             self->lengths.cipher_text);
  secret_wipe(input, sizeof input);
}

static void decapsulate_prepared(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const void *prepared) {
  const prime_set *set = self->parameters;
  const prepared_secret *own = prepared;
  uint8_t input[MAX_INPUT_BYTES], expected[MAX_CIPHER_BYTES];
  set->core->decrypt(set, input, cipher_text, own->core_key);
  hide(self, expected, input, &own->public_key);

  const uint32_t rejected =
      secret_mask_if_different(expected, cipher_text, self->lengths.cipher_text);
  const prime_purpose purpose = (PRIME_SESSION & ~rejected) | (PRIME_REJECTED_SESSION & rejected);
  secret_copy_if(input, own->rho, PRIME_HASH_BYTES, rejected);
  prime_hash(shared_secret, purpose, input, PRIME_HASH_BYTES, cipher_text,
             self->lengths.cipher_text);
  secret_wipe(input, sizeof input);
  secret_wipe(expected, sizeof expected);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  prepared_public prepared;
  prepare_public(self, &prepared, public_key);
  encapsulate_prepared(self, cipher_text, shared_secret, &prepared, coins);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  prepared_secret prepared;
  prepare_secret(self, &prepared, secret_key);
  decapsulate_prepared(self, shared_secret, cipher_text, &prepared);
  secret_wipe(&prepared, sizeof prepared);
  return KEM_OK;
}

// The sizes that come before the set's other fields are those of the core.
#define DEFINE_SET(name, public, secret, cipher, input, core_seed, core_coins, ...)                \
  _Static_assert(secret <= MAX_CORE_SECRET_BYTES && input <= MAX_INPUT_BYTES &&                    \
                     cipher + PRIME_HASH_BYTES <= MAX_CIPHER_BYTES &&                              \
                     secret + public + input + PRIME_HASH_BYTES <= MAX_SECRET_KEY_BYTES,           \
                 "The set must fit the buffers.");                                                 \
  const kem name = {                                                                               \
      .lengths = {.public_key = public,                                                            \
                  .secret_key = secret + public + input + PRIME_HASH_BYTES,                        \
                  .cipher_text = cipher + PRIME_HASH_BYTES,                                        \
                  .shared_secret = PRIME_HASH_BYTES,                                               \
                  .seed = core_seed + input,                                                       \
                  .coins = core_coins,                                                             \
                  .prepared_public = sizeof(prepared_public),                                      \
                  .prepared_secret = sizeof(prepared_secret)},                                     \
      .parameters = &(const prime_set){.secret_bytes = secret, .input_bytes = input, __VA_ARGS__}, \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
      .prepare_public = prepare_public,                                                            \
      .prepare_secret = prepare_secret,                                                            \
      .keygen_prepared = keygen_prepared,                                                          \
      .encapsulate_prepared = encapsulate_prepared,                                                \
      .decapsulate_prepared = decapsulate_prepared,                                                \
  }

// `unrounded` and `rounded` are the bytes that a polynomial modulo q takes in each encoding.
#define DEFINE_STREAMLINED(name, p, padded, q, weight, unrounded, rounded)                         \
  DEFINE_SET(name, unrounded, 2 * PRIME_SMALL_BYTES(p), rounded, PRIME_SMALL_BYTES(p),             \
             2 * PRIME_RANDOM_BYTES(p), PRIME_RANDOM_BYTES(p), .core = &prime_streamlined,         \
             .ring = {p, padded, q, weight}, .rounded_bytes = rounded)

#define DEFINE_LPRIME(name, p, padded, q, weight, rounded, ...)                                    \
  DEFINE_SET(name, LPRIME_SEED_BYTES + rounded, PRIME_SMALL_BYTES(p), rounded + LPRIME_TOP_BYTES,  \
             LPRIME_INPUT_BYTES, LPRIME_SEED_BYTES + PRIME_RANDOM_BYTES(p), LPRIME_INPUT_BYTES,    \
             .core = &prime_lprime, .ring = {p, padded, q, weight}, .rounded_bytes = rounded,      \
             .tau = {__VA_ARGS__})

DEFINE_STREAMLINED(sntrup_761, 761, 768, 4591, 286, 1158, 1007);
DEFINE_LPRIME(ntrulpr_653, 653, 768, 4621, 252, 865, 2175, 113, 2031, 290);
DEFINE_LPRIME(ntrulpr_857, 857, 864, 5167, 281, 1152, 2433, 101, 2265, 324);
