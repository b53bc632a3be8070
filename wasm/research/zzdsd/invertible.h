// Whether a polynomial has an inverse modulo a prime that is too wide for ring/ntt.h.
#ifndef CONCLAVE_ZZDSD_INVERTIBLE_H
#define CONCLAVE_ZZDSD_INVERTIBLE_H

#include "research/ring/ring.h"

// A number below q, and floor(that·2^64 / q).
typedef struct {
  uint64_t value, ratio;
} wide_constant;

typedef struct {
  uint32_t n;
  uint64_t q, inverse; // of q, modulo 2^64
  // Root i is r^bitreverse(i), for an r of order 2n.
  wide_constant roots[RING_MAX_N];
} wide_prime;

// n is a power of two up to 2048, and q is a public prime below 2^56 that is 1 modulo 2n.
void wide_prime_init(wide_prime *prime, uint32_t n, uint64_t q);

// Returns 1 or 0, without a branch or a division. The coefficients lie in (-q, q), may be secret,
// and are overwritten.
uint32_t is_invertible(const wide_prime *prime, ring_integers *polynomial);

#endif
