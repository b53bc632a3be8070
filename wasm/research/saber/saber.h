// Saber, as submitted to round 3 of NIST's process. The seed is the three strings of 32 bytes that
// key generation draws: for the matrix, for the secret, and z. The coins are m before it is hashed.
//
// Outputs must not overlap inputs. Every string of the right length is accepted as a key.
#ifndef CONCLAVE_SABER_H
#define CONCLAVE_SABER_H

#include "kem/kem.h"

extern const kem saber_light;
extern const kem saber_standard;
extern const kem saber_fire;

#endif
