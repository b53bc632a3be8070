// ML-DSA-65 (FIPS 204), compiled from PQClean. See research/pqclean/signature.h for what its caller
// must do.
#ifndef CONCLAVE_MLDSA_H
#define CONCLAVE_MLDSA_H

#include "sign/signature.h"

extern const signature mldsa_65;

#endif
