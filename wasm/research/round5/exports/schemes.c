// The KEMs of the Round5 module.
#include "common/export.h"
#include "research/round5/round5.h"

EXPORT(const kem *, kem_R5N1_1KEM_0d)(void) { return &round5_n1_level_1; }

EXPORT(const kem *, kem_R5N1_5KEM_0d)(void) { return &round5_n1_level_5; }
