#include "harness.h"
#include "research/lattice-kem/kems.h"

void exercise(void) {
  for (lattice_set_id id = 0; id < LATTICE_SET_COUNT; id++) {
    exercise_kem(lattice_kem(id));
  }
}
