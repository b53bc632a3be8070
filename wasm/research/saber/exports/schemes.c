// The KEMs of the Saber module.
#include "common/export.h"
#include "research/saber/saber.h"

EXPORT(const kem *, kem_light_saber)(void) { return &saber_light; }

EXPORT(const kem *, kem_saber)(void) { return &saber_standard; }

EXPORT(const kem *, kem_fire_saber)(void) { return &saber_fire; }
