#include "research/lattice-kem/kems.h"

#include "research/lattice-kem/cca.h"

const kem *lattice_kem(lattice_set_id id) {
  static kem kems[LATTICE_SET_COUNT];
  if (kems[id].parameters == NULL) {
    const lattice_set *set = lattice_open(id);
    kems[id] = id == NEWHOPE_CCA_106 || id == NEWHOPE_CCA_229 ? cca_kem(set) : cpa_kem(set);
  }
  return &kems[id];
}
