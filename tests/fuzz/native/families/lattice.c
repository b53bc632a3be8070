#include "fuzz.h"
#include "research/lattice-kem/kems.h"

void list_targets(void) {
  for (lattice_set_id id = 0; id < LATTICE_SET_COUNT; id++) {
    const ring *r = &lattice_open(id)->ring;
    const bool is_cca = id == NEWHOPE_CCA_106 || id == NEWHOPE_CCA_229;
    add_kem(lattice_kem(id), with_rows_of(r, (target){.is_malleable = !is_cca}));
    add_ring(r);
  }
}
