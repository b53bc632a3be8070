// The reconciliation of Alkim, Ducas, Pöppelmann and Schwabe, "Post-quantum key exchange: a new
// hope". Key bit i comes from the four coefficients at i + j·n/4, each in [0, q).
//
// A hint has two bits for each coefficient: all n low bits, and then all n high bits. Bits are
// packed least significant first, and n is a multiple of 256.
#ifndef CONCLAVE_LATTICE_D4_H
#define CONCLAVE_LATTICE_D4_H

#include <stddef.h>
#include <stdint.h>

// HelpRec. `coins` has a bit for each key bit.
void d4_hint(uint8_t *hint, const int64_t *coefficients, size_t n, uint64_t q,
             const uint64_t *coins);

// Rec, which both sides call.
void d4_key(uint8_t *key, const uint8_t *hint, const int64_t *coefficients, size_t n, uint64_t q);

#endif
