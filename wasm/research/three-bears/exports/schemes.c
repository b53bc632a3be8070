// The KEMs of the Three Bears module.
#include "common/export.h"
#include "research/three-bears/three_bears.h"

EXPORT(const kem *, kem_BabyBear)(void) { return &baby_bear; }

EXPORT(const kem *, kem_PapaBear)(void) { return &papa_bear; }
