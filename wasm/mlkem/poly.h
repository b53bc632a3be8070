// Polynomials of Z_q[X] / (X^256 + 1) and the kernels that work on them. In both domains the
// coefficients are in FIPS 203's order. A bound on a polynomial is one on each |coefficient|.
#ifndef CONCLAVE_MLKEM_POLY_H
#define CONCLAVE_MLKEM_POLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "keccak/queue.h"

#define MLKEM_N 256
#define MLKEM_Q 3329

// Bytes in a polynomial of `bits` bits a coefficient.
#define POLY_BYTES(bits) (MLKEM_N / 8 * (bits))

typedef struct {
  _Alignas(32) int16_t coefficients[MLKEM_N];
} poly;

// ntt.c

// Algorithm 9. Takes a bound of q and gives one of POLY_NTT_BOUND.
#define POLY_NTT_BOUND 18400
void poly_ntt(poly *p);

// The same in less time, for a bound of 3.
void poly_ntt_of_noise(poly *p);

// Algorithm 10 without its final division by 128, which poly_make_factor does for nothing. Takes a
// bound of q and gives one of POLY_INVERSE_NTT_BOUND.
#define POLY_INVERSE_NTT_BOUND 20000
void poly_inverse_ntt(poly *p);

// multiply.c

// An NTT-domain polynomial laid out so that each coefficient of a product is one dot product.
typedef struct {
  poly for_even;
  poly for_odd;
} poly_factor;

typedef enum {
  POLY_PRODUCT_STAYS,    // in the NTT domain
  POLY_PRODUCT_INVERTED, // by poly_inverse_ntt, so it is divided by 128
} poly_product_use;

// Takes a bound of POLY_NTT_BOUND.
void poly_make_factor(poly_factor *factor, const poly *p, poly_product_use use);

// The sum of a[i · stride] × b[i] over i < count <= 4 (Algorithms 11 and 12). Takes a bound of 2^12
// on a and gives one of q.
void poly_inner_product(poly *out, const poly *a, size_t stride, const poly_factor *b,
                        size_t count);

// coefficients.c

// These do not reduce.
void poly_add(poly *p, const poly *addend);
void poly_subtract(poly *p, const poly *subtrahend);

// From any coefficients to [0, q).
void poly_reduce(poly *p);

// Whether all coefficients, which are public and not negative, are below q.
bool poly_is_reduced(const poly *p);

// Compress and Decompress (section 4.2.1), for 1 to 11 bits. Compression takes any coefficients.
void poly_compress(poly *p, int bits);
void poly_decompress(poly *p, int bits);

// pack.c

// ByteEncode and ByteDecode (Algorithms 5 and 6), for coefficients in [0, 2^bits) and 1 to 12
// bits. Unpacking does not reduce.
void poly_pack(uint8_t *bytes, const poly *p, int bits);
void poly_unpack(poly *p, const uint8_t *bytes, int bits);

// Quicker, where a later field covers the bytes that it overwrites beyond its own.
#define POLY_PACK_EXCESS 15
void poly_pack_loosely(uint8_t *bytes, const poly *p, int bits);

// sample.c

// SampleNTT (Algorithm 7), one SHAKE128 block at a time. It fills a poly, of which `wanted`
// coefficients are still missing. Another poly must follow it in memory, and keeps its value.
hash_state_reader poly_sample_uniform;

// SamplePolyCBD (Algorithm 8) from POLY_BYTES(2 · eta) bytes, for eta 2 or 3.
void poly_sample_noise(poly *p, const uint8_t *bytes, int eta);

#endif
