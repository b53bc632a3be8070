// The negacyclic number-theoretic transform modulo one prime below 2^30, over 32-bit lanes.
#ifndef CONCLAVE_RING_NTT_H
#define CONCLAVE_RING_NTT_H

#include "vector/words.h"

#define RING_MIN_N 512
// A module whose rings are all smaller may lower this, and so have less stack to wipe.
#ifndef RING_MAX_N
#define RING_MAX_N 4096
#endif

// A public multiplier with Shoup's quotient, floor(value·2^32 / p).
typedef struct {
  uint32_t value, quotient;
} ntt_constant;

typedef struct {
  _Alignas(32) uint32_t values[RING_MAX_N];
  uint32_t quotients[RING_MAX_N];
} ntt_roots;

typedef struct {
  ntt_roots forward, inverse;
  uint32_t n, p;
  uint32_t p_inverse; // modulo 2^32
  ntt_constant n_inverse;
} ntt_prime;

// n is a power of two from RING_MIN_N to RING_MAX_N, and p is a prime that is 1 modulo 2n.
void ntt_init(ntt_prime *prime, uint32_t n, uint32_t p);

// These two divide, so they take public values only.
ntt_constant ntt_constant_of(uint64_t value, uint32_t p);
uint32_t ntt_invert(uint32_t value, uint32_t p);

// From n coefficients in [0, 4p) to n values in [0, p). With r the smallest root of order 2n, the
// value at r^(2·bitreverse(16g + 4a + b) + 1) is at index 16g + 4b + a, on every back end.
void ntt_forward(const ntt_prime *prime, uint32_t *values);

// From values in [0, 2p) to coefficients in [0, p).
void ntt_inverse(const ntt_prime *prime, uint32_t *values);

// a·b / 2^32, value by value and all in [0, p). `product` may be one of the factors.
void ntt_multiply(const ntt_prime *prime, uint32_t *product, const uint32_t *a, const uint32_t *b);

typedef struct {
  vec value, quotient;
} vec_constant32;

VEC_INLINE vec_constant32 vec_splat_constant(ntt_constant c) {
  return (vec_constant32){vec_splat32(c.value), vec_splat32(c.quotient)};
}

// a·c modulo p, in [0, 2p), for any a: the estimated quotient is short by at most 1.
VEC_INLINE vec vec_mul_constant(vec a, vec_constant32 c, vec p) {
  return vec_sub32(vec_mul32(a, c.value), vec_mul32(vec_mul_high32(a, c.quotient), p));
}

#endif
