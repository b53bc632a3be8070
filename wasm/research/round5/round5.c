// Learning with rounding, on plain matrices.
//
//   public key   σ, the seed of A ‖ B = A·S, rounded from q to p, by rows
//   secret key   the seed of S
//   cipher text  U = Aᵀ·R, rounded from q to p, by columns ‖ v
//
// v is the first entries of Bᵀ·R, rounded from p to t, each with b bits of the message on top.
#include "research/round5/round5.h"

#include <stdbool.h>

#include "common/secret.h"
#include "keccak/sha3.h"
#include "research/pow2/pack.h"
#include "research/round5/matrix.h"
#include "vector/vector.h"

#define MAX_SEED_BYTES 32
#define MAX_ENTRIES (ROUND5_MAX_WIDTH * ROUND5_MAX_D)
#define MAX_SYMBOLS (ROUND5_MAX_WIDTH * ROUND5_MAX_WIDTH)
#define MAX_P_BITS 12

// The specification's μ.
#define SYMBOLS(seed_bytes, b_bits) ((8 * (seed_bytes) + (b_bits) - 1) / (b_bits))
#define MATRIX_BYTES(d, width, p_bits) POW2_PACKED_BYTES((d) * (width), p_bits)

typedef struct {
  round5_matrix secret, other;
  int16_t entries[MAX_ENTRIES + VEC16_LANES];
  int16_t shared[MAX_SYMBOLS], symbols[MAX_SYMBOLS], product[ROUND5_MAX_WIDTH];
  uint8_t packed[POW2_PACKED_BYTES(MAX_ENTRIES, MAX_P_BITS)];
} workspace;

// pow2's packing takes whole fours of fields, so these go through a buffer with room for them.
static void pack(uint8_t *bytes, int length, workspace *work, int16_t *fields, int count,
                 int bits) {
  for (; count % 4 != 0; count++) {
    fields[count] = 0;
  }
  pow2_pack(work->packed, fields, count, bits);
  memcpy(bytes, work->packed, (size_t)length);
}

static void unpack(int16_t *fields, int count, int bits, workspace *work, const uint8_t *bytes,
                   int length) {
  count = (count + 3) & ~3;
  memcpy(work->packed, bytes, (size_t)length);
  memset(work->packed + length, 0, (size_t)(POW2_PACKED_BYTES(count, bits) - length));
  pow2_unpack(fields, work->packed, count, bits);
}

static int matrix_bytes(const round5_parameters *set) {
  return MATRIX_BYTES(set->d, set->width, set->p_bits);
}

static int symbols_of(const round5_parameters *set) {
  return SYMBOLS(set->seed_bytes, set->b_bits);
}

// The specification's h1 and h2, which are equal in both sets.
static int half_of_q_over_p(const round5_parameters *set) {
  return 1 << (set->q_bits - set->p_bits - 1);
}

static void pack_rounded(const round5_parameters *set, uint8_t *bytes, workspace *work) {
  const int count = set->d * set->width, dropped = set->q_bits - set->p_bits;
  const vec half = vec_splat16((int16_t)half_of_q_over_p(set));
  for (int i = 0; i < count; i += VEC16_LANES) {
    vec_store(work->entries + i,
              vec_shift_right16(vec_add16(vec_load(work->entries + i), half), dropped));
  }
  pack(bytes, matrix_bytes(set), work, work->entries, count, set->p_bits);
}

// Unpacks the other side's matrix, and multiplies each of its columns with each of the secret's.
// Both sides list the products by the column of B or S first.
static void multiply_shared(const round5_parameters *set, workspace *work, const uint8_t *bytes,
                            bool is_b) {
  const int d = set->d, width = set->width;
  unpack(work->entries, d * width, set->p_bits, work, bytes, matrix_bytes(set));
  for (int k = 0; k < width; k++) {
    for (int i = 0; is_b && i < d; i++) {
      work->other.columns[k][i] = work->entries[i * width + k];
    }
    round5_row_times(set, work->product, is_b ? work->other.columns[k] : work->entries + k * d,
                     &work->secret);
    for (int own = 0; own < width; own++) {
      work->shared[is_b ? k * width + own : own * width + k] = work->product[own];
    }
  }
}

static void derive(const kem *self, uint8_t *shared_secret, const uint8_t *message,
                   const uint8_t *cipher_text) {
  const round5_parameters *set = self->parameters;
  sponge hash;
  sponge_init(&hash, set->rate);
  sponge_absorb(&hash, message, (size_t)set->seed_bytes);
  sponge_absorb(&hash, cipher_text, self->lengths.cipher_text);
  sponge_finish(&hash, SHAKE_SUFFIX);
  sponge_squeeze(&hash, shared_secret, (size_t)set->seed_bytes);
  secret_wipe(&hash, sizeof hash);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const round5_parameters *set = self->parameters;
  const size_t seed_bytes = (size_t)set->seed_bytes;
  round5_square a;
  workspace work = {0};
  memcpy(public_key, seed, seed_bytes);
  secret_declassify(public_key, seed_bytes);
  memcpy(secret_key, seed + seed_bytes, seed_bytes);
  round5_sample_square(set, &a, public_key);
  round5_sample_secret(set, &work.secret, secret_key);
  // Where there are fewer columns than a product has, the next row overwrites the rest.
  for (int row = 0; row < set->d; row++) {
    round5_row_times(set, work.entries + row * set->width, a.pool + a.row_starts[row],
                     &work.secret);
  }
  pack_rounded(set, public_key + seed_bytes, &work);
  secret_wipe(&work, sizeof work);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  const round5_parameters *set = self->parameters;
  const int count = symbols_of(set), half = half_of_q_over_p(set);
  round5_square a;
  workspace work = {0};
  round5_sample_square(set, &a, public_key);
  round5_sample_secret(set, &work.secret, coins + set->seed_bytes);
  round5_transpose_times(set, &work.other, &a, &work.secret);
  for (int k = 0; k < set->width; k++) {
    memcpy(work.entries + k * set->d, work.other.columns[k], (size_t)set->d * sizeof *work.entries);
  }
  pack_rounded(set, cipher_text, &work);

  multiply_shared(set, &work, public_key + set->seed_bytes, true);
  unpack(work.symbols, count, set->b_bits, &work, coins, set->seed_bytes);
  for (int i = 0; i < count; i++) {
    const int rounded = (work.shared[i] + half) >> (set->p_bits - set->t_bits);
    work.symbols[i] = (int16_t)(rounded + (work.symbols[i] << (set->t_bits - set->b_bits)));
  }
  pack(cipher_text + matrix_bytes(set), POW2_PACKED_BYTES(count, set->t_bits), &work, work.symbols,
       count, set->t_bits);
  derive(self, shared_secret, coins, cipher_text);
  secret_wipe(&work, sizeof work);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  const round5_parameters *set = self->parameters;
  const int count = symbols_of(set);
  const int t_shift = set->p_bits - set->t_bits, b_shift = set->p_bits - set->b_bits;
  const int h3 = (1 << (t_shift - 1)) + (1 << (b_shift - 1)) - half_of_q_over_p(set);
  uint8_t message[MAX_SEED_BYTES];
  workspace work = {0};
  round5_sample_secret(set, &work.secret, secret_key);
  multiply_shared(set, &work, cipher_text, false);
  unpack(work.symbols, count, set->t_bits, &work, cipher_text + matrix_bytes(set),
         POW2_PACKED_BYTES(count, set->t_bits));
  for (int i = 0; i < count; i++) {
    work.symbols[i] = (int16_t)(((work.symbols[i] << t_shift) - work.shared[i] + h3) >> b_shift);
  }
  pack(message, set->seed_bytes, &work, work.symbols, count, set->b_bits);
  derive(self, shared_secret, message, cipher_text);
  secret_wipe(&work, sizeof work);
  secret_wipe(message, sizeof message);
  return KEM_OK;
}

#define DEFINE_SET(name, seed_bytes, rate, d, weight, width, q_bits, p_bits, t_bits, b_bits)       \
  _Static_assert(seed_bytes <= MAX_SEED_BYTES && d <= ROUND5_MAX_D && width <= ROUND5_MAX_WIDTH && \
                     p_bits <= MAX_P_BITS && SYMBOLS(seed_bytes, b_bits) <= width * width,         \
                 "The set must fit the buffers.");                                                 \
  _Static_assert(q_bits - p_bits + t_bits <= p_bits, "h2 must equal h1.");                         \
  const kem name = {                                                                               \
      .lengths = {.public_key = seed_bytes + MATRIX_BYTES(d, width, p_bits),                       \
                  .secret_key = seed_bytes,                                                        \
                  .cipher_text = MATRIX_BYTES(d, width, p_bits) +                                  \
                                 POW2_PACKED_BYTES(SYMBOLS(seed_bytes, b_bits), t_bits),           \
                  .shared_secret = seed_bytes,                                                     \
                  .seed = 2 * seed_bytes,                                                          \
                  .coins = 2 * seed_bytes},                                                        \
      .parameters = &(const round5_parameters){seed_bytes, rate, d, weight, width, q_bits, p_bits, \
                                               t_bits, b_bits},                                    \
      .keygen = keygen,                                                                            \
      .encapsulate = encapsulate,                                                                  \
      .decapsulate = decapsulate,                                                                  \
  }

DEFINE_SET(round5_n1_level_1, 16, SHAKE128_RATE, 594, 238, 7, 13, 10, 7, 3);
DEFINE_SET(round5_n1_level_5, 32, SHAKE256_RATE, 1186, 712, 8, 15, 12, 7, 4);
