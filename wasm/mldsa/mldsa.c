#include "mldsa/mldsa.h"

#include "research/pqclean/signature.h"

// PQClean's, from its ml-dsa-65/clean folder.
#include <api.h>

DEFINE_ML_DSA(mldsa_65, MLDSA65);
