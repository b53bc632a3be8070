// The KEMs and the signatures of Bindel et al., and our default KEMs beside them.
#include "harness.h"
#include "mlkem/mlkem.h"
#include "research/lattice-kem/kems.h"
#include "xwing/xwing.h"

void enter(const harness *bench) {
  static const char *const names[LATTICE_SET_COUNT] = {
      "DXL-76",  "DXL-150",     "BCNS-91",     "BCNS-180",        "LPR-100",
      "LPR-192", "NewHope-106", "NewHope-229", "NewHope-CCA-106", "NewHope-CCA-229"};
  for (lattice_set_id id = 0; id < LATTICE_SET_COUNT; id++) {
    bench->add_kem(names[id], lattice_kem(id));
  }
  bench->add_kem("ML-KEM-768", &mlkem_768);
  bench->add_kem("X-Wing", &xwing);
  bench->add_signature("BLISS-I", exported_signatures[0]);
  bench->add_signature("BLISS-IV", exported_signatures[1]);
}
