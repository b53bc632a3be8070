#include "common/export.h"
#include "research/lattice-kem/kems.h"

EXPORT(const kem *, kem_lattice)(lattice_set_id id) { return lattice_kem(id); }
