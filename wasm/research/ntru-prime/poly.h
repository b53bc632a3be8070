// NTRU Prime's polynomials, modulo x^p - x - 1 and either the prime q or 3. A small one has the
// coefficients -1, 0 and 1, and a short one is small with exactly `weight` that are not zero.
#ifndef CONCLAVE_NTRU_PRIME_POLY_H
#define CONCLAVE_NTRU_PRIME_POLY_H

#include <stdint.h>

#include "research/pow2/multiply.h"
#include "vector/vector.h"

typedef struct {
  int p;      // 1 modulo 4
  int padded; // above p, and a size that pow2_apply takes
  int q;      // 1 modulo 6, and below 5,200
  int weight;
} prime_ring;

// Coefficients modulo q run from -(q - 1)/2 to (q - 1)/2. Those from p on are zero.
typedef struct {
  POW2_ALIGNED int16_t at[POW2_MAX_PADDED];
} prime_poly;

#define PRIME_EACH_VECTOR(i, ring) for (int i = 0, end = (ring)->p; i < end; i += VEC16_LANES)

#define PRIME_SMALL_BYTES(p) (((p) + 3) / 4)
#define PRIME_RANDOM_BYTES(p) (4 * (p))

// poly.c. A result may take the place of an input.

// Takes any coefficients to their residues modulo q.
void prime_reduce(const prime_ring *ring, prime_poly *a);
// Takes coefficients below 2^14 in magnitude to their residues modulo 3.
void prime_reduce_mod_3(const prime_ring *ring, prime_poly *a);
// Rounds each coefficient to the nearest multiple of 3.
void prime_round(const prime_ring *ring, prime_poly *a);
// Adds `factor` times `term`, and reduces modulo q. The sums must fit in 16 bits.
void prime_add_multiple(const prime_ring *ring, prime_poly *sum, int factor,
                        const prime_poly *term);
// Exact if `small` has at most 799 coefficients that are not zero.
void prime_multiply(const prime_ring *ring, prime_poly *product, const prime_poly *a,
                    const prime_poly *small);
// Both factors are small.
void prime_multiply_mod_3(const prime_ring *ring, prime_poly *product, const prime_poly *a,
                          const prime_poly *b);

// invert.c

// Replaces a with 1/a modulo q. The ring is a field, so only zero has no inverse, and it stays.
void prime_invert(const prime_ring *ring, prime_poly *a);
// The same for a small a modulo 3. Returns all ones if there is no inverse, and else zero.
uint32_t prime_invert_mod_3(const prime_ring *ring, prime_poly *a);

// encode.c. Every string decodes to a polynomial of its kind.

void prime_encode_small(const prime_ring *ring, uint8_t *bytes, const prime_poly *a);
void prime_decode_small(const prime_ring *ring, prime_poly *a, const uint8_t *bytes);
// Coefficients modulo q that are multiples of `step`, which is 1, or 3 for a rounded polynomial.
void prime_encode(const prime_ring *ring, uint8_t *bytes, const prime_poly *a, int step);
void prime_decode(const prime_ring *ring, prime_poly *a, const uint8_t *bytes, int step);

// sample.c. Each takes one little-endian 32-bit word for each coefficient.

void prime_sample_small(const prime_ring *ring, prime_poly *a, const void *random);
void prime_sample_short(const prime_ring *ring, prime_poly *a, const void *random);
void prime_sample_uniform(const prime_ring *ring, prime_poly *a, const void *random);

#endif
