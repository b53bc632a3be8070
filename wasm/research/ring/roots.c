// Builds a prime's tables. Everything here is public.
#include "research/ring/ntt.h"

static uint32_t power(uint64_t base, uint32_t exponent, uint32_t p) {
  uint64_t result = 1;
  for (; exponent > 0; exponent >>= 1, base = base * base % p) {
    if (exponent & 1) {
      result = result * base % p;
    }
  }
  return (uint32_t)result;
}

uint32_t ntt_invert(uint32_t value, uint32_t p) { return power(value % p, p - 2, p); }

ntt_constant ntt_constant_of(uint64_t value, uint32_t p) {
  value %= p;
  return (ntt_constant){(uint32_t)value, (uint32_t)((value << 32) / p)};
}

// A non-square yields one root of order 2n, and its odd powers are the others.
static uint32_t smallest_root(uint32_t n, uint32_t p) {
  uint32_t non_square = 2;
  while (power(non_square, (p - 1) / 2, p) == 1) {
    non_square++;
  }
  uint64_t root = power(non_square, (p - 1) / (2 * n), p), step = root * root % p, smallest = root;
  for (uint32_t i = 1; i < n; i++) {
    root = root * step % p;
    smallest = root < smallest ? root : smallest;
  }
  return (uint32_t)smallest;
}

// Entry k is root^bitreverse(k), but the last layer's even entries come before its odd ones.
static void fill_roots(ntt_roots *roots, uint32_t root, uint32_t n, uint32_t p) {
  uint64_t value = 1;
  for (uint32_t exponent = 0; exponent < n; exponent++, value = value * root % p) {
    uint32_t k = 0;
    for (uint32_t bit = 1; bit < n; bit <<= 1) {
      k = k << 1 | ((exponent & bit) != 0);
    }
    if (k >= n / 2) {
      k = n / 4 + k / 2 + (k & 1) * (n / 4);
    }
    ntt_constant constant = ntt_constant_of(value, p);
    roots->values[k] = constant.value;
    roots->quotients[k] = constant.quotient;
  }
}

void ntt_init(ntt_prime *prime, uint32_t n, uint32_t p) {
  uint32_t root = smallest_root(n, p);
  fill_roots(&prime->forward, root, n, p);
  fill_roots(&prime->inverse, ntt_invert(root, p), n, p);
  prime->n = n;
  prime->p = p;
  prime->n_inverse = ntt_constant_of(ntt_invert(n, p), p);
  // p is its own inverse modulo 8, and each Newton step doubles the correct bits.
  prime->p_inverse = p;
  for (int step = 0; step < 4; step++) {
    prime->p_inverse *= 2 - p * prime->p_inverse;
  }
}
