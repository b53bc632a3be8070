// This project's core, with whichever back end the compiler's flags choose.
#include "contender.h"
#include "mlkem/mlkem.h"
#include "research/lattice-kem/kems.h"
#include "xwing/xwing.h"

static const kem *open_kem(size_t index) {
  if (index < LATTICE_SET_COUNT) {
    return lattice_kem((lattice_set_id)index);
  }
  return index == LATTICE_SET_COUNT ? &mlkem_768 : &xwing;
}

__attribute__((visibility("default"))) const lattice_contender CONTENDER = {
    VEC64_LANES == 4 ? "pq-conclave, native AVX2" : "pq-conclave, native portable", open_kem,
    list_steps};
