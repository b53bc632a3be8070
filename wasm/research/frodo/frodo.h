// FrodoKEM with SHAKE, as submitted to round 3 of NIST's process: its cipher texts have no salt.
// The seed is s ‖ seedSE ‖ z, and the coins are μ.
//
// Outputs must not overlap inputs. Every string of the right length is accepted as a key.
#ifndef CONCLAVE_FRODO_H
#define CONCLAVE_FRODO_H

#include "kem/kem.h"

extern const kem frodo_640;
extern const kem frodo_976;
extern const kem frodo_1344;

#endif
