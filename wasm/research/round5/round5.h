// Round5's KEMs without a ring, R5N1_1KEM_0d and R5N1_5KEM_0d, as submitted to round 2 of NIST's
// process, with SHAKE and τ = 2. They resist only eavesdroppers, so a key pair must decapsulate
// once. The seed is σ ‖ the secret key, and the coins are the message ‖ ρ.
//
// Outputs must not overlap inputs. Every string of the right length is accepted as a key.
#ifndef CONCLAVE_ROUND5_H
#define CONCLAVE_ROUND5_H

#include "kem/kem.h"

extern const kem round5_n1_level_1;
extern const kem round5_n1_level_5;

#endif
