// Field multiplication with one lane of each i64x2 for each element.
//
// The even limbs and the odd limbs each form a five-limb number in radix 2^51, where 2^255 = 19
// folds a product back to five columns. One level of Karatsuba makes three such products out of
// four: even by even, odd by odd, and the two sums by each other.
//
// For inputs of size 2, the largest factor is 19 (even + odd) < 19 * 3.03 * 2^25 < 2^31. The
// largest of the ten final columns is the first, which is below
// (2.02 * 2^25)^2 * (1 + 4 * 19 + 5 * 19 / 2) < 2^59.
#include "x25519/field.h"

#ifdef QUAD_HAS_WIDE_PRODUCTS

// One column of each of the three products.
typedef struct {
  wide even, odd, sums;
} column;

// x86 has no arithmetic shift for 64-bit lanes, so each column is lifted by 2^62 and the next one
// gives back the carry that this causes. It also gains half of its range, which is taken off again
// after the carry, to centre the limb on zero.
#define LIFT(width, carried_in) ((1ull << 62) + (1ull << ((width) - 1)) - (carried_in))
#define BOTH_LANES(value) {value, value}

// Volatile so that they are loaded: V8 takes four instructions to rebuild a vector constant.
static const volatile struct {
  wide first_lift, even_lift, odd_lift;
  quad nineteen, limb_mask, half_range;
} CONSTANTS = {
    .first_lift = BOTH_LANES(LIFT(26, 19ull << (62 - 25))),
    .even_lift = BOTH_LANES(LIFT(26, 1ull << (62 - 25))),
    .odd_lift = BOTH_LANES(LIFT(25, 1ull << (62 - 26))),
    .nineteen = {19, 19, 19, 19},
    .limb_mask = {(1 << 26) - 1, (1 << 26) - 1, (1 << 25) - 1, (1 << 25) - 1},
    .half_range = {1 << 25, 1 << 25, 1 << 24, 1 << 24},
};

// Keeps LLVM from rewriting shifts, or a product of shuffles, as i64x2.mul, which x86 emulates.
INLINED quad opaque(quad a) {
  __asm__("" : "+r"(a));
  return a;
}

INLINED wide times_2(wide a) { return (wide)opaque((quad)(a + a)); }

INLINED wide times_19(wide a) { return (times_2(a) << 3) + (wide)opaque((quad)(times_2(a) + a)); }

INLINED quad even_plus_odd(quad a) { return a + (quad){a[2], a[3], a[0], a[1]}; }

INLINED void add_products(column *c, quad a, quad b) {
  c->even += multiply_low(a, b);
  c->odd += multiply_high(a, b);
  c->sums += multiply_low(even_plus_odd(a), even_plus_odd(b));
}

// Carries once around. The last carry, into limb 1, is below 2^16, which the 1.01 in the definition
// of size allows for.
INLINED void reduce(field_pair *out, const wide even_columns[FIELD_QUADS],
                    const wide odd_columns[FIELD_QUADS]) {
  const wide even_lift = CONSTANTS.even_lift, odd_lift = CONSTANTS.odd_lift;
  const quad mask = CONSTANTS.limb_mask, half_range = CONSTANTS.half_range;
  wide carry = {0};
  quad lowest;
  UNROLLED for (int k = 0; k < FIELD_QUADS; k++) {
    const wide even = even_columns[k] + (k == 0 ? CONSTANTS.first_lift : even_lift) + carry;
    const wide odd = odd_columns[k] + odd_lift + (even >> 26);
    const quad limbs = low_words(even, odd) & mask;
    carry = odd >> 25;
    if (k == 0) {
      lowest = limbs;
    } else {
      out->quads[k] = limbs - half_range;
    }
  }
  const wide first = times_19(carry) + widen_low(lowest);
  const quad second = {0, 0, lowest[2], lowest[3]};
  out->quads[0] = (low_words(first, first >> 26) & mask) + second - half_range;
}

// An odd limb weighs 2^26 times its even one, so odd by odd lands in the next even column, doubled.
INLINED void join_and_reduce(field_pair *out, const column c[FIELD_QUADS]) {
  wide even[FIELD_QUADS], odd[FIELD_QUADS];
  UNROLLED for (int k = 0; k < FIELD_QUADS; k++) {
    even[k] = c[k].even + times_2(k == 0 ? times_19(c[FIELD_QUADS - 1].odd) : c[k - 1].odd);
    odd[k] = c[k].sums - c[k].even - c[k].odd;
  }
  reduce(out, even, odd);
}

OUTLINED void field_multiply(field_pair *out, const field_pair *a, const field_pair *b) {
  const quad nineteen = CONSTANTS.nineteen;
  column columns[FIELD_QUADS] = {0};
  UNROLLED for (int k = 0; k < FIELD_QUADS; k++) {
    UNROLLED for (int i = 0; i < FIELD_QUADS; i++) {
      const quad right = i <= k ? b->quads[k - i] : b->quads[k - i + FIELD_QUADS] * nineteen;
      add_products(&columns[k], a->quads[i], right);
    }
  }
  join_and_reduce(out, columns);
}

OUTLINED void field_square(field_pair *out, const field_pair *a) {
  const quad nineteen = CONSTANTS.nineteen;
  column columns[FIELD_QUADS] = {0};
  UNROLLED for (int i = 0; i < FIELD_QUADS; i++) {
    UNROLLED for (int j = i; j < FIELD_QUADS; j++) {
      const quad left = i == j ? a->quads[i] : a->quads[i] + a->quads[i];
      const quad right = i + j < FIELD_QUADS ? a->quads[j] : a->quads[j] * nineteen;
      add_products(&columns[(i + j) % FIELD_QUADS], left, right);
    }
  }
  join_and_reduce(out, columns);
}

// Only one element needs a full product, so there the lanes hold an even column and the next odd
// one. Part 0 is the small integer. Part 5 + n is what quad i of the other factor meets on its way
// to quad i + n of the product: two limbs for its even limb, and two for its odd one. The largest
// is 38 times an odd limb, below 2^31.
void field_fix_factors(fixed_factors *out, const field_pair *a, int32_t small) {
  int32_t limbs[2 * FIELD_LIMBS];
  ROLLED for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs[i] = 19 * a->limbs[i][0];
    limbs[i + FIELD_LIMBS] = a->limbs[i][0];
  }
  out->parts[0] = (quad){small, small, small, small};
  ROLLED for (int n = 1; n < 2 * FIELD_QUADS; n++) {
    out->parts[n] = (quad){limbs[2 * n], limbs[2 * n + 1], 2 * limbs[2 * n - 1], limbs[2 * n]};
  }
}

OUTLINED void field_multiply_fixed(field_pair *out, const field_pair *a,
                                   const fixed_factors *factors) {
  wide even[FIELD_QUADS], odd[FIELD_QUADS];
  UNROLLED for (int k = 0; k < FIELD_QUADS; k++) {
    wide full = {0};
    UNROLLED for (int i = 0; i < FIELD_QUADS; i++) {
      const quad left = opaque(quad_join(a->quads[i], 0, a->quads[i], 0));
      const quad right = factors->parts[FIELD_QUADS + k - i];
      full += multiply_low(left, right) + multiply_high(left, right);
    }
    const quad own = a->quads[k];
    const wide scaled =
        multiply_low(opaque((quad){own[1], own[3], own[1], own[3]}), factors->parts[0]);
    even[k] = (wide){full[0], scaled[0]};
    odd[k] = (wide){full[1], scaled[1]};
  }
  reduce(out, even, odd);
}

#endif
