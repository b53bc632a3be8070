// The KEMs of the FrodoKEM module.
#include "common/export.h"
#include "research/frodo/frodo.h"

EXPORT(const kem *, kem_frodo_640)(void) { return &frodo_640; }

EXPORT(const kem *, kem_frodo_976)(void) { return &frodo_976; }

EXPORT(const kem *, kem_frodo_1344)(void) { return &frodo_1344; }
