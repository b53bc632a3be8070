#include "research/zzdsd/invertible.h"

// a·b modulo q, in [0, 4q), for any a. The quotient leaves out the product of the low halves and
// rounds the two middle ones down, so it is short by at most 3.
static uint64_t multiply(uint64_t a, wide_constant b, uint64_t q) {
  const uint64_t a_high = a >> 32, a_low = (uint32_t)a;
  const uint64_t high = b.ratio >> 32, low = (uint32_t)b.ratio;
  const uint64_t quotient = a_high * high + (a_high * low >> 32) + (a_low * high >> 32);
  return a * b.value - quotient * q;
}

// For public numbers. Long division, a byte at a time.
static wide_constant constant_of(uint64_t number, uint64_t q) {
  wide_constant constant = {number % q, 0};
  uint64_t remainder = constant.value;
  for (int byte = 0; byte < 8; byte++, remainder %= q) {
    remainder <<= 8;
    constant.ratio = constant.ratio << 8 | remainder / q;
  }
  return constant;
}

static wide_constant power(uint64_t base, uint64_t exponent, uint64_t q) {
  uint64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    const wide_constant factor = constant_of(base, q);
    result = exponent % 2 ? multiply(result, factor, q) : result;
    base = multiply(base, factor, q);
  }
  return constant_of(result, q);
}

OUT_OF_LINE void wide_prime_init(wide_prime *prime, uint32_t n, uint64_t q) {
  prime->n = n;
  prime->q = q;
  // Each of Newton's steps doubles the number of right bits.
  for (prime->inverse = 1; prime->inverse * q != 1;) {
    prime->inverse *= 2 - prime->inverse * q;
  }
  uint64_t non_square = 2;
  while (power(non_square, (q - 1) / 2, q).value == 1) {
    non_square++;
  }
  prime->roots[0] = constant_of(1, q);
  for (uint32_t known = 1; known < n; known *= 2) {
    const wide_constant factor = power(non_square, (q - 1) / 4 / known, q);
    for (uint32_t i = 0; i < known; i++) {
      prime->roots[known + i] = constant_of(multiply(prime->roots[i].value, factor, q), q);
    }
  }
}

// It is invertible if it vanishes at no root of x^n + 1. Values start below 2q, and each layer of
// the transform adds at most 4q, so eleven leave them below 64q.
OUT_OF_LINE uint32_t is_invertible(const wide_prime *prime, ring_integers *polynomial) {
  const uint64_t q = prime->q, inverse = prime->inverse;
  const size_t n = prime->n;
  const wide_constant *root = prime->roots + 1;
  uint64_t *values = (uint64_t *)polynomial->at;
  for (size_t i = 0; i < n; i++) {
    values[i] += q;
  }
  for (size_t half = n / 2; half > 0; half /= 2) {
    for (uint64_t *block = values; block < values + n; block += 2 * half) {
      const wide_constant factor = *root++;
      for (size_t i = 0; i < half; i++) {
        const uint64_t product = multiply(block[half + i], factor, q);
        block[half + i] = block[i] + 4 * q - product;
        block[i] += product;
      }
    }
  }
  // Multiplying by the inverse permutes all words, and takes k·q to k. So the values that it takes
  // below 64 are just the multiples of q.
  uint64_t zeros = 0;
  for (size_t i = 0; i < n; i++) {
    zeros |= (values[i] * inverse >> 6) - 1;
  }
  return (uint32_t)(~zeros >> 63);
}
