#include "harness.h"
#include "research/hqc/hqc.h"

// McEliece's key generation is too slow for this many rounds. The topic `etm` times the rest of it.
void enter(const harness *bench) {
  bench->add_kem("HQC-128", &hqc_128);
  bench->add_kem("HQC-192", &hqc_192);
  bench->add_kem("HQC-256", &hqc_256);
}
