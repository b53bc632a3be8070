// Also checks the arithmetic at its bounds, which honest keys never come near.
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "research/ntru-prime/core.h"
#include "research/ntru-prime/ntru_prime.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

static const kem *const sets[] = {&sntrup_761, &ntrulpr_653, &ntrulpr_857};

static const prime_ring *ring_of(size_t set) {
  return &((const prime_set *)sets[set]->parameters)->ring;
}

static int16_t centred(int64_t x, int modulus) {
  return (int16_t)(((x + modulus / 2) % modulus + modulus) % modulus - modulus / 2);
}

static prime_poly schoolbook(int p, int modulus, const prime_poly *a, const prime_poly *b) {
  int32_t sums[2 * POW2_MAX_PADDED] = {0};
  for (int i = 0; i < p; i++) {
    for (int j = 0; j < p && b->at[i] != 0; j++) {
      sums[i + j] += b->at[i] * a->at[j];
    }
  }
  prime_poly product = {0};
  for (int i = 0; i < p; i++) {
    product.at[i] = centred(sums[i] + sums[i + p] + (i > 0 ? sums[i + p - 1] : 0), modulus);
  }
  return product;
}

// The first `count` coefficients are `value`, or random ones if that is 0.
static prime_poly filled(int count, int modulus, int value) {
  uint16_t random[POW2_MAX_PADDED];
  fill_public(random, sizeof random);
  prime_poly a = {0};
  for (int i = 0; i < count; i++) {
    a.at[i] = centred(value ? value : random[i], modulus);
  }
  return a;
}

static void check_products(void) {
  for (size_t set = 0; set < COUNT(sets); set++) {
    const prime_ring *ring = ring_of(set);
    const int p = ring->p, q = ring->q, weight = p < 799 ? p : 799;
    // These make the largest high digits and the largest low ones.
    const int values[] = {0, q / 2, -q / 4, 32};
    for (size_t i = 0; i < COUNT(values); i++) {
      const prime_poly a = filled(p, q, values[i]), b = filled(weight, 3,
                                                               i == 0  ? 0
                                                               : i & 1 ? 1
                                                                       : -1);
      const prime_poly expected = schoolbook(p, q, &a, &b), square = schoolbook(p, 3, &b, &b);
      prime_poly product;
      prime_multiply(ring, &product, &a, &b);
      require_equal(&product, &expected, sizeof product, "a product modulo q is the schoolbook's");
      prime_multiply_mod_3(ring, &product, &b, &b);
      require_equal(&product, &square, sizeof product, "a product modulo 3 is the schoolbook's");
    }

    for (int first = INT16_MIN; first <= INT16_MAX; first += 512) {
      prime_poly a = {0};
      for (int i = 0; i < 512; i++) {
        a.at[i] = (int16_t)(first + i);
      }
      prime_reduce(ring, &a);
      for (int i = 0; i < 512; i++) {
        require(a.at[i] == centred(first + i, q), "every number reduces to its residue");
      }
    }
  }
}

static void check_inverses(void) {
  const prime_ring *ring = ring_of(0);
  const int p = ring->p, q = ring->q;
  const prime_poly one = {.at = {1}};
  prime_poly highest = {0};
  highest.at[p - 1] = -1;
  const prime_poly inputs[] = {one, highest, filled(p, 3, 1), filled(p, 3, 0)};
  for (size_t i = 0; i < COUNT(inputs); i++) {
    prime_poly inverse = inputs[i];
    prime_invert(ring, &inverse);
    prime_poly product = schoolbook(p, q, &inverse, &inputs[i]);
    require_equal(&product, &one, sizeof one, "a polynomial times its inverse is 1");

    inverse = inputs[i];
    require(prime_invert_mod_3(ring, &inverse) == 0, "there is an inverse");
    product = schoolbook(p, 3, &inverse, &inputs[i]);
    require_equal(&product, &one, sizeof one, "a polynomial times its inverse is 1");
  }

  // The factor of degree 19 that x^761 - x - 1 has modulo 3.
  prime_poly divisor = {
      .at = {-1, -1, 0, -1, -1, -1, 1, -1, 1, -1, 0, -1, 1, 1, 1, 1, -1, 0, 1, 1}};
  const prime_poly cofactor = filled(p, 3, 0);
  prime_poly multiple = schoolbook(p, 3, &cofactor, &divisor);
  require(prime_invert_mod_3(ring, &divisor) == UINT32_MAX, "a factor has no inverse");
  require(prime_invert_mod_3(ring, &multiple) == UINT32_MAX, "its multiple has none");
}

// With buffers of just the right length, so that the sanitiser sees a byte too many.
static void check_coding(const prime_ring *ring, size_t length, int step) {
  const int half = ring->q / 2;
  uint8_t *bytes = allocate(length);
  fill_public(bytes, length);
  for (int fill = -1; fill <= 0xff; fill += 0x100) {
    prime_poly a, again;
    if (fill >= 0) {
      memset(bytes, fill, length);
    }
    prime_decode(ring, &a, bytes, step);
    for (int i = 0; i < ring->p; i++) {
      require(abs(a.at[i]) <= half && a.at[i] % step == 0, "any string decodes into range");
    }
    prime_encode(ring, bytes, &a, step);
    prime_decode(ring, &again, bytes, step);
    require_equal(&a, &again, sizeof a, "a polynomial survives its encoding");
  }
  for (int value = -half; value <= half; value += 2 * half) {
    const prime_poly extreme = filled(ring->p, ring->q, value);
    prime_poly again;
    prime_encode(ring, bytes, &extreme, step);
    prime_decode(ring, &again, bytes, step);
    require_equal(&extreme, &again, sizeof again, "the extremes survive their encoding");
  }
  free(bytes);
}

static void check_codings(void) {
  check_coding(ring_of(0), sntrup_761.lengths.public_key, 1);
  for (size_t set = 0; set < COUNT(sets); set++) {
    check_coding(ring_of(set), (size_t)((const prime_set *)sets[set]->parameters)->rounded_bytes,
                 3);
  }
}

void exercise(void) {
  exercise_kem(&sntrup_761);
  exercise_kem(&ntrulpr_653);
  exercise_kem(&ntrulpr_857);
  if (!is_under_valgrind()) {
    check_products();
    check_inverses();
    check_codings();
  }
}
