// NTRU, as submitted to round 3 of NIST's process. The seed is the bits that f and g are sampled
// from and then the 32-byte rejection key. The coins are the bits that r and m are sampled from.
// Neither is expanded, so both run to kilobytes.
//
// Outputs must not overlap inputs. Every string of the right length is accepted as a key.
#ifndef CONCLAVE_NTRU_H
#define CONCLAVE_NTRU_H

#include "kem/kem.h"

extern const kem ntru_hps_2048_509;
extern const kem ntru_hps_2048_677;
extern const kem ntru_hps_4096_821;
extern const kem ntru_hrss_701;

#endif
