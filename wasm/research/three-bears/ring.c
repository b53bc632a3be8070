#include "research/three-bears/ring.h"

#include "common/secret.h"
#include "research/pow2/pack.h"
#include "vector/vector.h"

#define HALF (BEAR_DIGITS / 2)
#define DIGIT_MASK ((1 << BEAR_DIGIT_BITS) - 1)

typedef struct {
  POW2_ALIGNED int16_t diagonals[2 * BEAR_PADDED];
  int16_t scratch[POW2_SCRATCH(BEAR_PADDED)];
  bear_number a, high, low;
  int32_t rows[BEAR_DIGITS], digits[BEAR_DIGITS];
} workspace;

// Each share of the variance, of at most 64, adds 1 for that many of the highest bytes and -1 for
// as many of the lowest. The next share looks at the byte without its top two bits.
OUT_OF_LINE void bear_sample_noise(bear_number *noise, const uint8_t bytes[BEAR_DIGITS],
                                   int variance) {
  const int first_share = variance < 64 ? variance : 64, second_share = variance - first_share;
  const vec first_low = vec_splat16((int16_t)first_share),
            first_high = vec_splat16((int16_t)(255 - first_share));
  const vec second_low = vec_splat16((int16_t)second_share),
            second_high = vec_splat16((int16_t)(255 - second_share));
  const vec four = vec_splat16(4), byte = vec_splat16(0xff);
  *noise = (bear_number){0};
  pow2_unpack(noise->at, bytes, BEAR_DIGITS, 8);
  for (int i = 0; i < BEAR_DIGITS; i += VEC16_LANES) {
    const vec first = vec_load(noise->at + i), second = vec_and(vec_mul16(first, four), byte);
    const vec down = vec_add16(vec_greater16(first_low, first), vec_greater16(second_low, second));
    const vec up = vec_add16(vec_greater16(first, first_high), vec_greater16(second, second_high));
    vec_store(noise->at + i, vec_sub16(down, up));
  }
  memset(noise->at + BEAR_DIGITS, 0, (BEAR_PADDED - BEAR_DIGITS) * sizeof *noise->at);
}

// Before any carry, multiplying by a = a0 + a1·φ is a Toeplitz matrix, if the product's high half
// comes first. Its diagonals, from the last down, are a0, a1, a0 + a1 and a0 + 2·a1, as φ² = φ + 1.
static void add_product(workspace *work, const uint8_t *a, const bear_number *noise) {
  int16_t *t = work->diagonals + BEAR_PADDED;
  pow2_unpack(work->a.at, a, BEAR_DIGITS, BEAR_DIGIT_BITS);
  for (int k = 0; k < HALF; k++) {
    const int16_t a0 = work->a.at[k], a1 = work->a.at[HALF + k];
    t[k + HALF] = a0;
    t[k] = a1;
    t[k - HALF] = (int16_t)(a0 + a1);
    t[k - 2 * HALF] = (int16_t)(a0 + 2 * a1);
  }
  // (3069/64 + 1/2)·2·312 is below 2^15.
  pow2_apply_wide(work->high.at, work->low.at, t, noise->at, BEAR_PADDED, work->scratch);
  for (int i = 0; i < BEAR_DIGITS; i++) {
    work->rows[i] += POW2_RADIX * work->high.at[i] + work->low.at[i];
  }
}

// Adds `times`·(φ + 1), brings each digit into range, and returns how often φ² was taken out.
OUT_OF_LINE static int32_t carry(int32_t digits[BEAR_DIGITS], int32_t times) {
  int32_t carried = times;
  digits[HALF] += times;
#pragma GCC unroll 4
  for (int i = 0; i < BEAR_DIGITS; i++) {
    carried += digits[i];
    digits[i] = carried & DIGIT_MASK;
    carried >>= BEAR_DIGIT_BITS;
  }
  return carried;
}

// Putting back φ + 1 for each φ² taken out keeps the residue, and leaves some v between -N and 2N.
// One more φ + 1 then overflows just if v ≥ N, which subtracts N, and is otherwise taken back. If
// that borrows, v was negative, and putting the borrow back adds N.
static void reduce(int32_t digits[BEAR_DIGITS]) {
  const int32_t overflow = carry(digits, carry(digits, 0) + 1);
  carry(digits, carry(digits, overflow - 1));
}

OUT_OF_LINE void bear_add_products(bear_number *sum, const uint8_t *a, int stride,
                                   const bear_number *noise, int count) {
  workspace work = {0};
  for (int i = 0; i < count; i++) {
    add_product(&work, a + i * stride, &noise[i]);
  }
  // (low + high·φ)/φ = high - low + low·φ
  for (int i = 0; i < HALF; i++) {
    const int32_t high = work.rows[i], low = work.rows[HALF + i];
    work.digits[i] = sum->at[i] + high - low;
    work.digits[HALF + i] = sum->at[HALF + i] + low;
  }
  reduce(work.digits);
  for (int i = 0; i < BEAR_DIGITS; i++) {
    sum->at[i] = (int16_t)work.digits[i];
  }
  secret_wipe(&work, sizeof work);
}
