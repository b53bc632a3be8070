// Turns nearly equal coefficients into equal bits, with one bit of hint for each. There are `count`
// coefficients in [0, q), a multiple of 64, and q is odd. Bits are packed least significant first.
#ifndef CONCLAVE_RING_RECONCILE_H
#define CONCLAVE_RING_RECONCILE_H

#include <stddef.h>
#include <stdint.h>

// Peikert's method, from "Lattice Cryptography for the Internet". The keys agree where the
// coefficients differ by less than floor(q/8). `coins` has two words for each 64 coefficients.
void peikert_hint(uint8_t *key, uint8_t *hint, const int64_t *coefficients, size_t count,
                  uint64_t q, const uint64_t *coins);
void peikert_key(uint8_t *key, const uint8_t *hint, const int64_t *coefficients, size_t count,
                 uint64_t q);

// The parity method of Ding, Xie and Lin, in which both sides call parity_key. The keys agree where
// the coefficients differ by an even number up to floor(q/4) - 2. `coins` has a bit for each.
void parity_hint(uint8_t *hint, const int64_t *coefficients, size_t count, uint64_t q,
                 const uint64_t *coins);
void parity_key(uint8_t *key, const uint8_t *hint, const int64_t *coefficients, size_t count,
                uint64_t q);

#endif
