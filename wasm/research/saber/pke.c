// Coefficients are kept modulo 2^16. Packing drops the bits above q, p or T.
#include "research/saber/pke.h"

#include "common/secret.h"
#include "research/pow2/multiply.h"
#include "research/pow2/pack.h"
#include "vector/lanes.h"

// The specification's h1, which turns the shift from q to p into rounding.
#define H1 (1 << (SABER_Q_BITS - SABER_P_BITS - 1))

#define EACH_VECTOR(i) for (int i = 0; i < SABER_N; i += VEC16_LANES)

static const pow2_ring ring = {.n = SABER_N, .padded = SABER_N, .wrap = -1};

typedef struct {
  POW2_ALIGNED int16_t secret[SABER_MAX_RANK][SABER_N];
  int16_t sum[SABER_N];
  int16_t term[SABER_N];
  int16_t scratch[POW2_SCRATCH(SABER_N)];
} workspace;

// A coefficient is the weight of the low half of its mu bits less that of the high half. That is
// the weight of the whole with the high half inverted, less mu/2.
static void sample_secret(const saber_parameters *set, workspace *work, const uint8_t *noise) {
  const int half = set->mu >> 1, count = set->rank * SABER_N;
  const vec high_half = vec_splat16((int16_t)(((1 << half) - 1) << half));
  const vec offset = vec_splat16((int16_t)half), each_nibble = vec_splat16(0x1111);
  const vec odd_bits = vec_splat16(0x5555), odd_pairs = vec_splat16(0x3333);
  int16_t *secret = (int16_t *)work->secret;

  pow2_unpack(secret, noise, count, set->mu);
  for (int i = 0; i < count; i += VEC16_LANES) {
    vec bits = vec_load(secret + i);
    bits = vec_sub16(vec_or(bits, high_half), vec_and(bits, high_half));
    vec twos = vec_sub16(bits, vec_and(vec_shift_right16(bits, 1), odd_bits));
    vec fours = vec_add16(vec_and(twos, odd_pairs), vec_and(vec_shift_right16(twos, 2), odd_pairs));
    // The weight is at most 10, so the nibbles add up in the top one without a carry.
    vec weight = vec_shift_right16(vec_mul16(fours, each_nibble), 12);
    vec_store(secret + i, vec_sub16(weight, offset));
  }
}

// Sets the sum to `constant` in every coefficient, plus the secret's inner product with packed
// polynomials that lie `stride` bytes apart.
OUT_OF_LINE static void inner_product(const saber_parameters *set, workspace *work, int constant,
                                      const uint8_t *packed, int stride, int bits) {
  const vec start = vec_splat16((int16_t)constant);
  EACH_VECTOR(i) { vec_store(work->sum + i, start); }
  for (int k = 0; k < set->rank; k++) {
    pow2_unpack(work->term, packed + k * stride, SABER_N, bits);
    pow2_multiply(&ring, work->term, work->term, work->secret[k], work->scratch);
    EACH_VECTOR(i) {
      vec_store(work->sum + i, vec_add16(vec_load(work->sum + i), vec_load(work->term + i)));
    }
  }
}

// Packs the top `kept` of the sum's low `bits` bits.
static void pack_top(uint8_t *bytes, workspace *work, int bits, int kept) {
  EACH_VECTOR(i) {
    vec_store(work->sum + i, vec_shift_right16(vec_load(work->sum + i), bits - kept));
  }
  pow2_pack(bytes, work->sum, SABER_N, kept);
}

// Subtracts packed fields of `bits` bits from the top of the sum, taken modulo p.
static void subtract_from_top(workspace *work, const uint8_t *packed, int bits) {
  const vec scale = vec_splat16((int16_t)(1 << (SABER_P_BITS - bits)));
  pow2_unpack(work->term, packed, SABER_N, bits);
  EACH_VECTOR(i) {
    vec scaled = vec_mul16(vec_load(work->term + i), scale);
    vec_store(work->sum + i, vec_sub16(vec_load(work->sum + i), scaled));
  }
}

// The matrix times the secret, rounded from q to p. Swapping the strides transposes the matrix.
static void round_product(const saber_parameters *set, uint8_t *rounded, workspace *work,
                          const uint8_t *matrix, int row_stride, int column_stride) {
  for (int row = 0; row < set->rank; row++) {
    inner_product(set, work, H1, matrix + row * row_stride, column_stride, SABER_Q_BITS);
    pack_top(rounded + SABER_ROUNDED_BYTES(row), work, SABER_Q_BITS, SABER_P_BITS);
  }
}

OUT_OF_LINE void saber_pke_keygen(const saber_parameters *set, uint8_t *rounded, uint8_t *secret,
                                  const uint8_t *matrix, const uint8_t *noise) {
  workspace work;
  sample_secret(set, &work, noise);
  round_product(set, rounded, &work, matrix, SABER_SECRET_BYTES(1), SABER_SECRET_BYTES(set->rank));
  pow2_pack(secret, (int16_t *)work.secret, set->rank * SABER_N, SABER_Q_BITS);
  secret_wipe(&work, sizeof work);
}

OUT_OF_LINE void saber_pke_encrypt(const saber_parameters *set, uint8_t *cipher_text,
                                   const uint8_t *message, const uint8_t *rounded,
                                   const uint8_t *matrix, const uint8_t *noise) {
  workspace work;
  sample_secret(set, &work, noise);
  round_product(set, cipher_text, &work, matrix, SABER_SECRET_BYTES(set->rank),
                SABER_SECRET_BYTES(1));
  inner_product(set, &work, H1, rounded, SABER_ROUNDED_BYTES(1), SABER_P_BITS);
  subtract_from_top(&work, message, 1);
  pack_top(cipher_text + SABER_ROUNDED_BYTES(set->rank), &work, SABER_P_BITS, set->t_bits);
  secret_wipe(&work, sizeof work);
}

OUT_OF_LINE void saber_pke_decrypt(const saber_parameters *set, uint8_t *message,
                                   const uint8_t *cipher_text, const uint8_t *secret) {
  const int h2 = (1 << (SABER_P_BITS - 2)) - (1 << (SABER_P_BITS - set->t_bits - 1)) + H1;
  workspace work;
  pow2_unpack((int16_t *)work.secret, secret, set->rank * SABER_N, SABER_Q_BITS);
  inner_product(set, &work, h2, cipher_text, SABER_ROUNDED_BYTES(1), SABER_P_BITS);
  subtract_from_top(&work, cipher_text + SABER_ROUNDED_BYTES(set->rank), set->t_bits);
  pack_top(message, &work, SABER_P_BITS, 1);
  secret_wipe(&work, sizeof work);
}
