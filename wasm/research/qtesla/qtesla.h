// qTESLA-p-I, as updated for round 2 of NIST's process in August 2019. The seed and the coins are
// the 32 bytes that key generation and signing draw.
//
// Outputs must not overlap inputs. Signing refuses a key whose s or e is too long. How often a draw
// is rejected is public, and so is each attempt's challenge.
#ifndef CONCLAVE_QTESLA_H
#define CONCLAVE_QTESLA_H

#include "sign/signature.h"

extern const signature qtesla_p_i;

#endif
