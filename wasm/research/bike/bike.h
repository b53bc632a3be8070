// BIKE, as submitted to round 4 of NIST's process (version 5.1), in the formats of liboqs. The seed
// is 32 bytes for (h0, h1) and then σ. The coins are m.
//
// Outputs must not overlap inputs. A public key is refused if its padding bits are set, and a
// secret key if its two forms of (h0, h1) disagree or have the wrong weight.
#ifndef CONCLAVE_BIKE_H
#define CONCLAVE_BIKE_H

#include "kem/kem.h"

extern const kem bike_l1;
extern const kem bike_l5;

#endif
