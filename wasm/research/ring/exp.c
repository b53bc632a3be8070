#include "research/ring/exp.h"

#include "common/secret.h"
#include "vector/vector.h"

// The first power is off by at most 2^-216, and raising it to any k multiplies that by at most 2σ².
OUT_OF_LINE void exp_init(exp_table *table, uint64_t numerator, uint32_t denominator) {
  const fixed sigma = fixed_divide(fixed_whole(numerator), denominator);
  fixed power = fixed_gaussian_base(fixed_multiply(sigma, sigma));
  for (table->count = 0; table->count < EXP_MAX_POWERS && fixed_is_positive(power);) {
    table->powers[table->count++] = power;
    power = fixed_multiply(power, power);
  }
}

// All ones if the value is negative, else zero.
static uint64_t sign_mask(int64_t value) {
  return 0 - (uint64_t)secret_barrier((uint32_t)((uint64_t)value >> 63));
}

static void copy_if(fixed *to, const fixed *from, uint32_t mask) {
  for (int i = 0; i < FIXED_LIMBS; i++) {
    to->limbs[i] ^= mask & (to->limbs[i] ^ from->limbs[i]);
  }
}

OUT_OF_LINE fixed exp_weight(const exp_table *table, int64_t k) {
  uint64_t bits = (uint64_t)k & ~sign_mask(k);
  fixed weight = fixed_whole(1), product;
  for (uint32_t i = 0; i < table->count; i++, bits >>= 1) {
    product = fixed_multiply(weight, table->powers[i]);
    copy_if(&weight, &product, secret_mask_if_nonzero(bits & 1));
  }
  // Any bit that is left stands for a power of zero.
  secret_wipe(&product, sizeof product);
  copy_if(&weight, &product, secret_mask_if_nonzero((uint32_t)(bits | bits >> 32)));
  return weight;
}

static fixed fraction_of(const uint64_t draw[EXP_DRAW_WORDS]) {
  fixed fraction = fixed_whole(0);
  memcpy(fraction.limbs + FIXED_FRACTION_LIMBS - 2 * EXP_DRAW_WORDS, draw, 8 * EXP_DRAW_WORDS);
  return fraction;
}

// Also wipes both sides.
static uint32_t compare(fixed sides[2]) {
  const uint32_t is_below = fixed_is_below(sides[0], sides[1]);
  secret_wipe(sides, 2 * sizeof *sides);
  return is_below;
}

uint32_t exp_accepts(const exp_table *table, int64_t k, const uint64_t draw[EXP_DRAW_WORDS]) {
  return compare((fixed[]){fraction_of(draw), exp_weight(table, k)});
}

// u·cosh(t/σ²) < exp(-k/2σ²), with both sides times 2·exp(-|t|/σ²) so that neither can be large.
uint32_t exp_accepts_over_cosh(const exp_table *table, int64_t k, int64_t t,
                               const uint64_t draw[EXP_DRAW_WORDS]) {
  const uint64_t sign = sign_mask(t);
  const int64_t magnitude = (int64_t)(((uint64_t)t ^ sign) - sign);
  return compare((fixed[]){
      fixed_multiply(fraction_of(draw),
                     fixed_add_multiple(fixed_whole(1), 1, exp_weight(table, 4 * magnitude))),
      fixed_add_multiple(fixed_whole(0), 2, exp_weight(table, k + 2 * magnitude)),
  });
}
