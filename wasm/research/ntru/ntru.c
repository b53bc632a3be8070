// The KEM: the shared secret is the hash of the plain text, or for an invalid cipher text, of the
// rejection key and that cipher text.
#include "research/ntru/ntru.h"

#include "common/secret.h"
#include "keccak/queue.h"
#include "research/ntru/dpke.h"
#include "research/sort/sort.h"

#define HASH_BYTES 32
#define REJECTION_KEY_BYTES HASH_HEAD_BYTES
#define MAX_PLAIN_BYTES (2 * NTRU_TERNARY_BYTES(POW2_MAX_PADDED))

static uint32_t plain_bytes(const ntru_parameters *set) {
  return 2 * (uint32_t)NTRU_TERNARY_BYTES(set->ring.n);
}

static hash_job sha3_256_job(uint8_t *digest, const uint8_t *head, const uint8_t *tail,
                             uint32_t tail_length) {
  return (hash_job){.head = head,
                    .tail = tail,
                    .tail_length = tail_length,
                    .output = digest,
                    .wanted = HASH_BYTES,
                    .rate = SHA3_256_RATE,
                    .suffix = SHA3_SUFFIX};
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  ntru_dpke_keygen(self->parameters, public_key, secret_key, seed);
  memcpy(secret_key + self->lengths.secret_key - REJECTION_KEY_BYTES,
         seed + self->lengths.seed - REJECTION_KEY_BYTES, REJECTION_KEY_BYTES);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  uint8_t plain_text[MAX_PLAIN_BYTES];
  ntru_dpke_encrypt(self->parameters, cipher_text, plain_text, public_key, coins);
  sha3_256(shared_secret, plain_text, plain_bytes(self->parameters));
  secret_wipe(plain_text, sizeof plain_text);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  const uint8_t *rejection_key = secret_key + self->lengths.secret_key - REJECTION_KEY_BYTES;
  uint8_t plain_text[MAX_PLAIN_BYTES], rejection[HASH_BYTES] = {0};
  const uint32_t invalid = ntru_dpke_decrypt(self->parameters, plain_text, cipher_text, secret_key);

  hash_queue queue;
  hash_queue_init(&queue);
  hash_queue_add(&queue,
                 sha3_256_job(rejection, rejection_key, cipher_text, self->lengths.cipher_text));
  hash_queue_add(&queue, sha3_256_job(shared_secret, plain_text, plain_text + HASH_HEAD_BYTES,
                                      plain_bytes(self->parameters) - HASH_HEAD_BYTES));
  hash_queue_finish(&queue);

  secret_copy_if(shared_secret, rejection, HASH_BYTES, invalid);
  secret_wipe(plain_text, sizeof plain_text);
  secret_wipe(rejection, sizeof rejection);
  return KEM_OK;
}

#define SAMPLE_BYTES(n, weight)                                                                    \
  (NTRU_IID_BYTES(n) + ((weight) > 0 ? NTRU_FIXED_TYPE_BYTES(n) : NTRU_IID_BYTES(n)))

#define DEFINE_SET(name, n, padded, q_bits, weight)                                                \
  _Static_assert(n % 4 == 1 && n <= padded && padded <= POW2_MAX_PADDED && n <= SORT_CAPACITY &&   \
                     n + 2 * VEC16_LANES <= POW2_MAX_PADDED,                                       \
                 "The set must fit the buffers.");                                                 \
  const kem name = {                                                                               \
      .lengths = {.public_key = NTRU_MOD_Q_BYTES(n, q_bits),                                       \
                  .secret_key = 2 * NTRU_TERNARY_BYTES(n) + NTRU_MOD_Q_BYTES(n, q_bits) +          \
                                REJECTION_KEY_BYTES,                                               \
                  .cipher_text = NTRU_MOD_Q_BYTES(n, q_bits),                                      \
                  .shared_secret = HASH_BYTES,                                                     \
                  .seed = SAMPLE_BYTES(n, weight) + REJECTION_KEY_BYTES,                           \
                  .coins = SAMPLE_BYTES(n, weight)},                                               \
      .parameters = &(const ntru_parameters){{n, padded, 1}, q_bits, weight},                      \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
  }

// In HPS the weight is q/8 - 2.
DEFINE_SET(ntru_hps_2048_509, 509, 512, 11, 254);
DEFINE_SET(ntru_hps_2048_677, 677, 768, 11, 254);
DEFINE_SET(ntru_hps_4096_821, 821, 864, 12, 510);
DEFINE_SET(ntru_hrss_701, 701, 768, 13, 0);
