// NTRU Prime, as submitted to round 3 of NIST's process. The seed and the coins are the strings
// that the designers' code draws, joined.
//
// Outputs must not overlap inputs. Every string of the right length is accepted as a key.
#ifndef CONCLAVE_NTRU_PRIME_H
#define CONCLAVE_NTRU_PRIME_H

#include "kem/kem.h"

extern const kem sntrup_761;
extern const kem ntrulpr_653;
extern const kem ntrulpr_857;

#endif
