// A signature as bytes: Rice codes, least significant bit first, and zeros up to a fixed length.
//
// The Rice code of a number is its low k bits, then a zero for each 2^k that remains, then a one.
// A signed x is first folded to 2x, or to -2x - 1 if negative. First comes z1 with k = 8, then the
// hint with k = 0, then the count of zeros before each one of the challenge. Every number has one
// code, so every signature has one encoding. All of this is public.
#ifndef CONCLAVE_BLISS_ENCODING_H
#define CONCLAVE_BLISS_ENCODING_H

#include "research/bliss/poly.h"

typedef struct {
  bliss_poly z1, hint, challenge;
} bliss_signature;

// Returns false, and leaves zeros, if it does not fit. That is rarer than 1 in 10,000.
bool bliss_encode(const bliss_set *set, uint8_t *bytes, const bliss_signature *signature);

// Returns false if the bytes encode no signature. Entries are within 2^13 of zero, and may still
// be too large to verify.
bool bliss_decode(const bliss_set *set, bliss_signature *signature, const uint8_t *bytes);

#endif
