// Three Bears with CCA security and implicit rejection, as revised during round 2 of NIST's
// process. The seed is the secret key, and the coins are the message.
//
// Outputs must not overlap inputs. Every string of the right length is accepted as a key.
#ifndef CONCLAVE_THREE_BEARS_H
#define CONCLAVE_THREE_BEARS_H

#include "kem/kem.h"

extern const kem baby_bear;
extern const kem papa_bear;

#endif
