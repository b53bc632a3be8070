// The NTT and multiplication against their definitions, with every root worked out afresh. Inputs
// sit at the stated bounds, where lazy reduction would overflow first.
#include <stdlib.h>

#include "check.h"
#include "mlkem/poly.h"

#define TRIALS 100

static int modulo_q(int64_t value) { return (int)((value % MLKEM_Q + MLKEM_Q) % MLKEM_Q); }

// 17^(2·BitRev7(pair) + 1).
static int gamma_of(int pair) {
  int exponent = 1, power = 1;
  for (int bit = 0; bit < 7; bit++) {
    exponent += (pair >> bit & 1) << (7 - bit);
  }
  while (exponent-- > 0) {
    power = power * 17 % MLKEM_Q;
  }
  return power;
}

// Trials 0 and 1 are constant, the next are square waves, and the rest are random.
static void fill(poly *p, int bound, int trial) {
  for (int i = 0; i < MLKEM_N; i++) {
    int value;
    if (trial < 18) {
      value = (i >> (8 - trial / 2) ^ trial) & 1 ? -bound : bound;
    } else if (trial % 2) {
      value = random_between(0, 1) ? -bound : bound;
    } else {
      value = random_between(-bound, bound);
    }
    p->coefficients[i] = (int16_t)value;
  }
}

static void expect_bound(const poly *p, int bound) {
  for (int i = 0; i < MLKEM_N; i++) {
    EXPECT(abs(p->coefficients[i]) <= bound);
  }
}

// Pair i of the transform is the remainder of p divided by X² - γ_i.
static void expect_transform(const poly *p, const poly *transform, int scale) {
  for (int i = 0; i < MLKEM_N; i++) {
    int gamma = gamma_of(i / 2), remainder = 0;
    for (int j = MLKEM_N - 2 + i % 2; j >= 0; j -= 2) {
      remainder = (remainder * gamma + p->coefficients[j]) % MLKEM_Q;
    }
    EXPECT(modulo_q(remainder) == modulo_q(scale * transform->coefficients[i]));
  }
}

// Random inputs stay far from the worst case, so this climbs towards it: it keeps each change to
// the input that makes one coefficient of the output larger.
static poly worst_input(void (*transform)(poly *), int target) {
  poly best = {{0}};
  int largest = 0;
  for (int step = 0; step < 4 * MLKEM_N; step++) {
    poly input = best;
    input.coefficients[(2 * step + target % 2) % MLKEM_N] =
        (int16_t)random_between(-MLKEM_Q, MLKEM_Q);
    poly output = input;
    transform(&output);
    if (output.coefficients[target] > largest) {
      largest = output.coefficients[target];
      best = input;
    }
  }
  return best;
}

// The last trials aim at one coefficient in each block of a group.
static poly input_for(void (*transform)(poly *), int trial) {
  if (trial >= TRIALS - 4) {
    return worst_input(transform, 10 * (TRIALS - 1 - trial));
  }
  poly p;
  fill(&p, MLKEM_Q, trial);
  return p;
}

void check_ntt(void) {
  for (int trial = 0; trial < TRIALS; trial++) {
    poly p = input_for(poly_ntt, trial);
    poly transform = p;
    poly_ntt(&transform);
    expect_bound(&transform, POLY_NTT_BOUND);
    expect_transform(&p, &transform, 1);

    fill(&p, 3, trial);
    transform = p;
    poly_ntt_of_noise(&transform);
    expect_bound(&transform, POLY_NTT_BOUND);
    expect_transform(&p, &transform, 1);
  }
}

void check_inverse_ntt(void) {
  for (int trial = 0; trial < TRIALS; trial++) {
    poly transform = input_for(poly_inverse_ntt, trial);
    poly p = transform;
    poly_inverse_ntt(&p);
    expect_bound(&p, POLY_INVERSE_NTT_BOUND);
    expect_transform(&p, &transform, 128);
  }
}

void check_inner_product(void) {
  for (int trial = 0; trial < TRIALS; trial++) {
    size_t count = (size_t)random_between(2, 4), stride = (size_t)random_between(1, 4);
    bool inverted = random_between(0, 1);
    poly a[16], b[4], product;
    poly_factor factors[4];
    for (size_t term = 0; term < count; term++) {
      fill(&a[term * stride], 1 << 12, trial);
      fill(&b[term], POLY_NTT_BOUND, trial);
      poly_make_factor(&factors[term], &b[term],
                       inverted ? POLY_PRODUCT_INVERTED : POLY_PRODUCT_STAYS);
    }
    poly_inner_product(&product, a, stride, factors, count);
    expect_bound(&product, MLKEM_Q);

    for (int i = 0; i < MLKEM_N; i += 2) {
      int64_t even = 0, odd = 0, gamma = gamma_of(i / 2);
      for (size_t term = 0; term < count; term++) {
        const int16_t *x = a[term * stride].coefficients + i, *y = b[term].coefficients + i;
        even += x[0] * y[0] + gamma * x[1] * y[1];
        odd += x[0] * y[1] + x[1] * y[0];
      }
      int scale = inverted ? 128 : 1;
      EXPECT(modulo_q(scale * product.coefficients[i]) == modulo_q(even));
      EXPECT(modulo_q(scale * product.coefficients[i + 1]) == modulo_q(odd));
    }
  }
}
