// How Lyubashevsky, Peikert and Regev carry a bit in each of n coefficients: as 0 or floor(q/2).
#ifndef CONCLAVE_LATTICE_LPR_H
#define CONCLAVE_LATTICE_LPR_H

#include <stddef.h>
#include <stdint.h>

// Adds the bits' multiples of floor(q/2) to the integers, and reduces nothing.
void lpr_encode(int64_t *integers, size_t n, uint64_t q, const uint64_t *bits);

// A bit is set where a coefficient in [0, q) is nearer to q/2 than to 0.
void lpr_decode(uint8_t *bits, const int64_t *coefficients, size_t n, uint64_t q);

#endif
