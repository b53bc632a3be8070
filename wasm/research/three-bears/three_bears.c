// A secret key is only a seed, so decapsulating makes the whole key pair again. A prepared key
// saves that.
//
//   public key       seed of the matrix ‖ A
//   cipher text      B ‖ a hint for each bit of the encoded message
//   prepared public  public key ‖ matrix
//   prepared secret  bytes of the secret's noise ‖ rejection key ‖ prepared public
#include "research/three-bears/three_bears.h"

#include "common/secret.h"
#include "research/pow2/pack.h"
#include "research/three-bears/hash.h"
#include "research/three-bears/melas.h"
#include "research/three-bears/ring.h"
#include "vector/vector.h"

#define REJECTION_KEY_BYTES BEAR_SECRET_KEY_BYTES
#define HINT_BYTES POW2_PACKED_BYTES(MELAS_WORD_BITS, BEAR_HINT_BITS)
#define HINT_MASK ((1 << BEAR_HINT_BITS) - 1)

#define VECTOR_BYTES(rank) ((rank) * BEAR_NUMBER_BYTES)
#define NOISE_BYTES(count) ((count) * BEAR_DIGITS)
#define PUBLIC_KEY_BYTES(rank) (BEAR_MATRIX_SEED_BYTES + VECTOR_BYTES(rank))
#define CIPHER_BYTES(rank) (VECTOR_BYTES(rank) + HINT_BYTES)
#define PREPARED_PUBLIC_BYTES(rank) (PUBLIC_KEY_BYTES(rank) + (rank) * VECTOR_BYTES(rank))
#define PREPARED_SECRET_BYTES(rank)                                                                \
  (NOISE_BYTES(rank) + REJECTION_KEY_BYTES + PREPARED_PUBLIC_BYTES(rank))

typedef struct {
  bear_number secret[BEAR_MAX_RANK], sum;
  // For the secret, then for each row's error, and then for the error under the hints.
  uint8_t noise[NOISE_BYTES(2 * BEAR_MAX_RANK + 1)];
  int16_t word[MELAS_WORD_BITS];
  sponge hash;
} workspace;

// The bits of a word take the digits from both ends in turn, where the noise is least.
static int digit_for(int bit) { return bit & 1 ? BEAR_DIGITS - 1 - (bit >> 1) : bit >> 1; }

static void sample_secret(const bear_parameters *set, workspace *work, const uint8_t *noise) {
  for (int i = 0; i < set->rank; i++) {
    bear_sample_noise(&work->secret[i], noise + NOISE_BYTES(i), set->variance);
  }
}

// Sets the sum to one of the errors plus the secret's inner product with packed numbers.
static void noisy_product(const bear_parameters *set, workspace *work, int error,
                          const uint8_t *packed, int stride) {
  bear_sample_noise(&work->sum, work->noise + NOISE_BYTES(set->rank + error), set->variance);
  bear_add_products(&work->sum, packed, stride, work->secret, set->rank);
}

// Swapping the strides transposes the matrix.
static void multiply_matrix(const bear_parameters *set, uint8_t *product, workspace *work,
                            const uint8_t *matrix, int row_stride, int column_stride) {
  sample_secret(set, work, work->noise);
  for (int row = 0; row < set->rank; row++) {
    noisy_product(set, work, row, matrix + row * row_stride, column_stride);
    pow2_pack(product + VECTOR_BYTES(row), work->sum.at, BEAR_DIGITS, BEAR_DIGIT_BITS);
  }
}

// Fills in the matrix of a prepared public key, from its seed.
static uint8_t *expand_matrix(const bear_parameters *set, uint8_t *prepared) {
  uint8_t *matrix = prepared + PUBLIC_KEY_BYTES(set->rank);
  sponge hash;
  bear_hash_start(&hash, set, BEAR_MATRIX, prepared, BEAR_MATRIX_SEED_BYTES);
  bear_hash_numbered(matrix, BEAR_NUMBER_BYTES, set->rank * set->rank, &hash);
  return matrix;
}

static const uint8_t *public_part(const bear_parameters *set, const uint8_t *prepared_secret) {
  return prepared_secret + NOISE_BYTES(set->rank) + REJECTION_KEY_BYTES;
}

static kem_status prepare_public(const kem *self, void *prepared, const uint8_t *public_key) {
  memcpy(prepared, public_key, self->lengths.public_key);
  expand_matrix(self->parameters, prepared);
  return KEM_OK;
}

OUT_OF_LINE static kem_status prepare_secret(const kem *self, void *prepared,
                                             const uint8_t *secret_key) {
  static const uint8_t rejection_number = 0xff;
  const bear_parameters *set = self->parameters;
  uint8_t *rejection_key = (uint8_t *)prepared + NOISE_BYTES(set->rank);
  uint8_t *public_key = rejection_key + REJECTION_KEY_BYTES;
  workspace work;
  bear_hash_start(&work.hash, set, BEAR_KEYGEN, secret_key, BEAR_SECRET_KEY_BYTES);
  bear_hash_output(public_key, BEAR_MATRIX_SEED_BYTES, &work.hash);
  bear_hash_numbered(work.noise, BEAR_DIGITS, 2 * set->rank, &work.hash);
  sponge_absorb(&work.hash, &rejection_number, 1);
  bear_hash_output(rejection_key, REJECTION_KEY_BYTES, &work.hash);

  memcpy(prepared, work.noise, (size_t)NOISE_BYTES(set->rank));
  multiply_matrix(set, public_key + BEAR_MATRIX_SEED_BYTES, &work, expand_matrix(set, public_key),
                  BEAR_NUMBER_BYTES, VECTOR_BYTES(set->rank));
  secret_wipe(&work, sizeof work);
  return KEM_OK;
}

static void keygen_prepared(const kem *self, uint8_t *public_key, void *prepared,
                            const uint8_t *seed) {
  prepare_secret(self, prepared, seed);
  memcpy(public_key, public_part(self->parameters, prepared), self->lengths.public_key);
}

OUT_OF_LINE static void encapsulate_prepared(const kem *self, uint8_t *cipher_text,
                                             uint8_t *shared_secret, const void *prepared,
                                             const uint8_t *message) {
  const bear_parameters *set = self->parameters;
  const uint8_t *public_key = prepared;
  workspace work;
  bear_hash_start(&work.hash, set, BEAR_ENCAPSULATION, public_key, BEAR_MATRIX_SEED_BYTES);
  sponge_absorb(&work.hash, message, BEAR_MESSAGE_BYTES);
  bear_hash_output(shared_secret, BEAR_SHARED_BYTES, &work.hash);
  bear_hash_numbered(work.noise, BEAR_DIGITS, 2 * set->rank + 1, &work.hash);
  multiply_matrix(set, cipher_text, &work, public_key + PUBLIC_KEY_BYTES(set->rank),
                  VECTOR_BYTES(set->rank), BEAR_NUMBER_BYTES);
  noisy_product(set, &work, set->rank, public_key + BEAR_MATRIX_SEED_BYTES, BEAR_NUMBER_BYTES);

  // A hint is the top of a digit, with the word's bit added to its highest bit.
  pow2_unpack(work.word, message, MELAS_MESSAGE_BITS, 1);
  melas_append_check(work.word);
  uint8_t *hints = memset(cipher_text + VECTOR_BYTES(set->rank), 0, HINT_BYTES);
  for (int i = 0; i < MELAS_WORD_BITS; i++) {
    const int top = work.sum.at[digit_for(i)] >> (BEAR_DIGIT_BITS - BEAR_HINT_BITS);
    hints[i >> 1] |=
        (uint8_t)((top ^ work.word[i] << (BEAR_HINT_BITS - 1)) << (i & 1) * BEAR_HINT_BITS);
  }
  secret_wipe(&work, sizeof work);
}

// A bit is set if the hint is nearer to the opposite of our own digit than to the digit. Both are
// taken with one bit more than a hint has.
OUT_OF_LINE static void decrypt(const bear_parameters *set, uint8_t *message,
                                const uint8_t *cipher_text, const uint8_t *secret_noise) {
  const uint8_t *hints = cipher_text + VECTOR_BYTES(set->rank);
  workspace work;
  sample_secret(set, &work, secret_noise);
  work.sum = (bear_number){0};
  bear_add_products(&work.sum, cipher_text, BEAR_NUMBER_BYTES, work.secret, set->rank);
  for (int i = 0; i < MELAS_WORD_BITS; i++) {
    const int hint = hints[i >> 1] >> (i & 1) * BEAR_HINT_BITS & HINT_MASK;
    const int top = work.sum.at[digit_for(i)] >> (BEAR_DIGIT_BITS - BEAR_HINT_BITS - 1);
    work.word[i] = (2 * hint - top + (1 << (BEAR_HINT_BITS - 1))) >> BEAR_HINT_BITS & 1;
  }
  melas_correct(work.word);
  pow2_pack(message, work.word, MELAS_MESSAGE_BITS, 1);
  secret_wipe(&work, sizeof work);
}

static void decapsulate_prepared(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const void *prepared) {
  const bear_parameters *set = self->parameters;
  const uint8_t *rejection_key = (const uint8_t *)prepared + NOISE_BYTES(set->rank);
  const size_t cipher_bytes = self->lengths.cipher_text;
  struct {
    uint8_t message[BEAR_MESSAGE_BYTES], rejection[BEAR_SHARED_BYTES];
    uint8_t expected[CIPHER_BYTES(BEAR_MAX_RANK)];
    sponge hash;
  } work;
  decrypt(set, work.message, cipher_text, prepared);
  encapsulate_prepared(self, work.expected, shared_secret, public_part(set, prepared),
                       work.message);

  bear_hash_start(&work.hash, set, BEAR_REJECTION, rejection_key, REJECTION_KEY_BYTES);
  sponge_absorb(&work.hash, cipher_text, cipher_bytes);
  bear_hash_output(work.rejection, BEAR_SHARED_BYTES, &work.hash);
  secret_copy_if(shared_secret, work.rejection, BEAR_SHARED_BYTES,
                 secret_mask_if_different(work.expected, cipher_text, cipher_bytes));
  secret_wipe(&work, sizeof work);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  uint8_t prepared[PREPARED_SECRET_BYTES(BEAR_MAX_RANK)];
  keygen_prepared(self, public_key, prepared, seed);
  memcpy(secret_key, seed, BEAR_SECRET_KEY_BYTES);
  secret_wipe(prepared, sizeof prepared);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  uint8_t prepared[PREPARED_PUBLIC_BYTES(BEAR_MAX_RANK)];
  prepare_public(self, prepared, public_key);
  encapsulate_prepared(self, cipher_text, shared_secret, prepared, coins);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  uint8_t prepared[PREPARED_SECRET_BYTES(BEAR_MAX_RANK)];
  prepare_secret(self, prepared, secret_key);
  decapsulate_prepared(self, shared_secret, cipher_text, prepared);
  secret_wipe(prepared, sizeof prepared);
  return KEM_OK;
}

#define DEFINE_SET(name, rank, variance)                                                           \
  _Static_assert(rank <= BEAR_MAX_RANK && variance <= 128, "The set must fit the bounds.");        \
  const kem name = {                                                                               \
      .lengths = {.public_key = PUBLIC_KEY_BYTES(rank),                                            \
                  .secret_key = BEAR_SECRET_KEY_BYTES,                                             \
                  .cipher_text = CIPHER_BYTES(rank),                                               \
                  .shared_secret = BEAR_SHARED_BYTES,                                              \
                  .seed = BEAR_SECRET_KEY_BYTES,                                                   \
                  .coins = BEAR_MESSAGE_BYTES,                                                     \
                  .prepared_public = PREPARED_PUBLIC_BYTES(rank),                                  \
                  .prepared_secret = PREPARED_SECRET_BYTES(rank)},                                 \
      .parameters = &(const bear_parameters){rank, variance},                                      \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
      .prepare_public = prepare_public,                                                            \
      .prepare_secret = prepare_secret,                                                            \
      .keygen_prepared = keygen_prepared,                                                          \
      .encapsulate_prepared = encapsulate_prepared,                                                \
      .decapsulate_prepared = decapsulate_prepared,                                                \
  }

DEFINE_SET(baby_bear, 2, 72);
DEFINE_SET(papa_bear, 4, 40);
