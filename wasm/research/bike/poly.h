// Polynomials over GF(2), modulo x^r - 1. Nothing here branches on a coefficient or a position.
#ifndef CONCLAVE_BIKE_POLY_H
#define CONCLAVE_BIKE_POLY_H

#include <stdbool.h>
#include <stddef.h>

#include "research/bike/set.h"

// BIKE_MAX_R bits, rounded up to eight of the widest vectors.
#define BIKE_POLY_WORDS 672

// Coefficient i is bit i, so the bytes are the encoding. From bit r to the end of the span, it is
// zero. The words past the span mean nothing.
typedef struct {
  _Alignas(32) uint64_t words[BIKE_POLY_WORDS];
} bike_poly;

// The words that are in use, rounded up to the widest vector.
static inline size_t bike_span(uint32_t r) { return (r / 256 + 1) * 4; }

static inline size_t bike_poly_bytes(uint32_t r) { return r / 8 + 1; }

// Clears the span from bit r.
void bike_trim(bike_poly *a, uint32_t r);

// Leaves out the last byte's padding bits, and returns them.
uint32_t bike_poly_from_bytes(bike_poly *a, const uint8_t *bytes, uint32_t r);

// Sets the coefficient p - first for each position p from `first` to `first` + r - 1.
void bike_poly_from_positions(bike_poly *a, const uint32_t *positions, uint32_t count,
                              uint32_t first, uint32_t r);

uint32_t bike_weight(const bike_poly *a, uint32_t r);

void bike_add(bike_poly *sum, const bike_poly *addend, uint32_t r);

// `product` may be one of the factors. r / 64 must be 192 or 640.
void bike_multiply(bike_poly *product, const bike_poly *a, const bike_poly *b, uint32_t r);

// For `a` of odd weight below r.
void bike_invert(bike_poly *restrict inverse, const bike_poly *a, uint32_t r);

#endif
