// The Black-Gray-Flip decoder of Drucker, Gueron and Kostic, as BIKE specifies it. Its branches and
// addresses are the same for every key and syndrome.
#ifndef CONCLAVE_BIKE_DECODE_H
#define CONCLAVE_BIKE_DECODE_H

#include "research/bike/poly.h"

// One of h0 and h1, in both forms.
typedef struct {
  bike_poly poly;
  uint32_t positions[BIKE_MAX_KEY_WEIGHT];
} bike_check;

// Looks for a light (e0, e1) with e0·h0 + e1·h1 = c0·h0. Returns all ones if it found none.
uint32_t bike_decode(const bike_set *set, bike_poly error[2], const bike_poly *c0,
                     const bike_check key[2]);

#endif
