// Arithmetic in Z_q[x]/(x^n + 1), for any odd q below 2^56.
//
// A ring is *split* if q is the product of its one or two primes. Its elements then stay
// transformed, in memory and on the wire. In any other ring they are coefficients, and a product is
// computed over the integers through auxiliary primes, and then reduced.
#ifndef CONCLAVE_RING_H
#define CONCLAVE_RING_H

#include <stdbool.h>

#include "research/ring/ntt.h"

#define RING_MAX_PRIMES 3

// The largest primes below 2^30 that are 1 modulo 2·RING_MAX_N.
#define RING_AUXILIARY_1 1073692673
#define RING_AUXILIARY_2 1073668097
#define RING_AUXILIARY_3 1073651713

typedef struct {
  uint32_t n;
  uint64_t q;
  // Unused ones are 0. Unless the ring is split, every coefficient of an integer product must be
  // smaller in magnitude than 0.499 times the product of these.
  uint32_t primes[RING_MAX_PRIMES];
} ring_parameters;

typedef struct {
  uint32_t n, prime_count;
  uint64_t q;
  bool is_split;
  ntt_prime primes[RING_MAX_PRIMES];
  // For Garner's recombination: [k][j] is 1 / prime j modulo prime k.
  ntt_constant inverses[RING_MAX_PRIMES][RING_MAX_PRIMES];
  // The product of the first k primes modulo q, and floor(that·2^32 / q).
  uint64_t weights[RING_MAX_PRIMES + 1];
  uint32_t weight_quotients[RING_MAX_PRIMES];
} ring;

// A polynomial over the integers.
typedef struct {
  _Alignas(32) int64_t at[RING_MAX_N];
} ring_integers;

// An integer polynomial that is ready to multiply by: 2^32 times its n values, modulo each prime in
// turn.
typedef struct {
  _Alignas(32) uint32_t residues[RING_MAX_PRIMES * RING_MAX_N];
} ring_factor;

// A member of the ring, fully reduced.
typedef union {
  _Alignas(32) uint32_t residues[2 * RING_MAX_N]; // if the ring is split
  ring_integers coefficients;                     // if not
} ring_element;

void ring_init(ring *r, const ring_parameters *parameters);

void ring_factor_from(const ring *r, ring_factor *factor, const ring_integers *integers);

// The integers lie in (-q, q).
void ring_element_from(const ring *r, ring_element *element, const ring_integers *integers);

// The coefficients, in [0, q).
void ring_coefficients(const ring *r, ring_integers *coefficients, const ring_element *element);

// In these three, the result may be one of the operands.
void ring_add(const ring *r, ring_element *sum, const ring_element *a, const ring_element *b);
void ring_subtract(const ring *r, ring_element *difference, const ring_element *a,
                   const ring_element *b);
void ring_multiply(const ring *r, ring_element *product, const ring_element *a,
                   const ring_factor *b);

#endif
