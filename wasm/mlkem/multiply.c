// In the NTT domain, (a0 + a1·X)(b0 + b1·X) mod (X² - γ) has the even coefficient
// (a0, a1)·(b0, γ·b1) and the odd one (a0, a1)·(b1, b0). An inner product adds these up in 32 bits
// and reduces once.
#include "mlkem/field.h"
#include "mlkem/zetas.h"

// Montgomery reduction divides by 2^16, so a factor is multiplied by it beforehand.
#define SCALE_STAYS ((1 << 16) % MLKEM_Q)
#define SCALE_INVERTED ((1 << 16) / 128)
#define MINUS_Q_INVERSE 3327
_Static_assert((MINUS_Q_INVERSE * MLKEM_Q + 1) % (1 << 16) == 0, "-1/q mod 2^16");

static poly gamma_values, gamma_ratios;

// (1, γ) for every pair. Pairs 2i and 2i + 1 have γ = zeta(64 + i) and its negative.
__attribute__((constructor)) static void build_gammas(void) {
  ROLLED for (int n = 0; n < MLKEM_N; n++) {
    int zeta = mlkem_zeta(64 + n / 4);
    int value = n % 2 == 0 ? 1 : n % 4 == 1 ? zeta : MLKEM_Q - zeta;
    gamma_values.coefficients[n] = (int16_t)value;
    gamma_ratios.coefficients[n] = (int16_t)FIELD_RATIO(value);
  }
}

// Both halves of the factor are below 2600.
OUT_OF_LINE void poly_make_factor(poly_factor *factor, const poly *p, poly_product_use use) {
  const vec q = vec_splat16(MLKEM_Q);
  const bool stays = use == POLY_PRODUCT_STAYS;
  const field_constant scale = {
      vec_splat16(stays ? SCALE_STAYS : SCALE_INVERTED),
      vec_splat16(stays ? FIELD_RATIO(SCALE_STAYS) : FIELD_RATIO(SCALE_INVERTED))};

  for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    field_constant gamma = {vec_load(gamma_values.coefficients + i),
                            vec_load(gamma_ratios.coefficients + i)};
    vec scaled = field_multiply(vec_load(p->coefficients + i), scale, q);
    vec_store(factor->for_even.coefficients + i, field_multiply(scaled, gamma, q));
    vec_store(factor->for_odd.coefficients + i, vec_swap_halves32(scaled));
  }
}

// Adds the multiple of q that clears the low half of each 32-bit lane. The high half is then the
// lane divided by 2^16, at most |sum| / 2^16 + q/2.
VEC_INLINE vec clear_low_halves(vec sum, vec minus_q_inverse, vec q_and_zero) {
  return vec_add32(sum, vec_dot16(vec_mul16(sum, minus_q_inverse), q_and_zero));
}

// A sum is below 8 · 2^12 · 2600 = 1300 · 2^16.
OUT_OF_LINE void poly_inner_product(poly *out, const poly *a, size_t stride, const poly_factor *b,
                                    size_t count) {
  const vec minus_q_inverse = vec_splat16(MINUS_Q_INVERSE);
  const vec q_and_zero = vec_splat_pair16(MLKEM_Q, 0);

  for (int i = 0; i < MLKEM_N; i += VEC16_LANES) {
    vec pairs = vec_load(a->coefficients + i);
    vec even = vec_dot16(pairs, vec_load(b->for_even.coefficients + i));
    vec odd = vec_dot16(pairs, vec_load(b->for_odd.coefficients + i));
    for (size_t term = 1; term < count; term++) {
      pairs = vec_load(a[term * stride].coefficients + i);
      even = vec_add32(even, vec_dot16(pairs, vec_load(b[term].for_even.coefficients + i)));
      odd = vec_add32(odd, vec_dot16(pairs, vec_load(b[term].for_odd.coefficients + i)));
    }
    even = clear_low_halves(even, minus_q_inverse, q_and_zero);
    odd = clear_low_halves(odd, minus_q_inverse, q_and_zero);
    vec_store(out->coefficients + i, vec_high_halves32(even, odd));
  }
}
