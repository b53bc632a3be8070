#ifndef CONCLAVE_LATTICE_KEMS_H
#define CONCLAVE_LATTICE_KEMS_H

#include "kem/kem.h"
#include "research/lattice-kem/sets.h"

// The KEM of a set. Like lattice_open, it builds tables at the first call.
const kem *lattice_kem(lattice_set_id id);

#endif
