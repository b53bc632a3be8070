// Polynomials of Z_q[X] / (X^256 + 1) and the kernels that work on them. In both domains the
// coefficients are signed and in FIPS 204's order. A bound on a polynomial is one on each
// |coefficient|.
#ifndef CONCLAVE_MLDSA_POLY_H
#define CONCLAVE_MLDSA_POLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "keccak/queue.h"

#define MLDSA_N 256
#define MLDSA_Q 8380417
// The bits that are dropped from t.
#define MLDSA_D 13

// Bytes in a polynomial of `bits` bits a coefficient.
#define DSA_POLY_BYTES(bits) (MLDSA_N / 8 * (bits))

typedef struct {
  _Alignas(32) int32_t coefficients[MLDSA_N];
} dsa_poly;

// ntt.c. An output may be an input.

// Algorithm 41. Takes a bound of 2^23 and gives one of DSA_NTT_BOUND.
#define DSA_NTT_BOUND (37 * (MLDSA_Q / 4))
void dsa_ntt(dsa_poly *out, const dsa_poly *p);

// Algorithm 42, of the sum of a[i] ∘ b[i] over i < count. Takes at most eight terms, of which one
// may have both factors at DSA_NTT_BOUND while the others have `a` within q. Gives a bound of q/2.
void dsa_inner_product(dsa_poly *out, const dsa_poly *a, const dsa_poly *b, int count);

// coefficients.c. An output may be an input.

// a + factor · b, without reduction.
void dsa_add_multiple(dsa_poly *out, const dsa_poly *a, int32_t factor, const dsa_poly *b);

// Whether some |coefficient| is `bound` or more. The answer is made public, and nothing else.
bool dsa_reaches(const dsa_poly *p, int32_t bound);

// Takes first + DSA_PAIR_WEIGHT · second apart, where both are below half of that weight.
#define DSA_PAIR_WEIGHT (1 << 9)
void dsa_split_pair(dsa_poly parts[2], const dsa_poly *pair);

// Power2Round (Algorithm 35). Takes a bound of q - 1.
void dsa_power2round(dsa_poly *high, dsa_poly *low, const dsa_poly *p);

// Decompose (Algorithm 36) into `parts` = (q - 1) / (2·gamma2) high values, which is 16 or 44.
// Takes a bound of q - 1.
void dsa_decompose(dsa_poly *high, dsa_poly *low, const dsa_poly *p, int32_t parts);

uint32_t dsa_count_nonzero(const dsa_poly *p);

// Writes the positions of the nonzero coefficients, which are public, and returns where they end.
uint8_t *dsa_list_nonzero(uint8_t *positions, const dsa_poly *p);

// pack.c. Widths are even and up to 20 bits, or odd and up to 13.

// With `top` zero, SimpleBitPack and SimpleBitUnpack (Algorithms 16 and 18). Otherwise BitPack and
// BitUnpack (Algorithms 17 and 19), which store top - coefficient. Unpacking checks no range.
void dsa_pack(uint8_t *bytes, const dsa_poly *p, int bits, int32_t top);
void dsa_unpack(dsa_poly *p, const uint8_t *bytes, int bits, int32_t top);

// sample.c. The readers fill a dsa_poly, of which `wanted` coefficients are still missing.

// RejNTTPoly (Algorithm 30), from SHAKE128.
hash_reader dsa_sample_uniform;

// RejBoundedPoly (Algorithm 31) for eta 2 and 4, from SHAKE256.
hash_reader dsa_sample_within_2;
hash_reader dsa_sample_within_4;

// challenge.c

// SampleInBall (Algorithm 29). It runs its hash ahead of the jobs that wait in the queue.
void dsa_sample_challenge(dsa_poly *c, hash_queue *queue, const uint8_t *seed, uint32_t length,
                          uint32_t tau);

#endif
