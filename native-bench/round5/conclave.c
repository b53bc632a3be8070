#include "harness.h"
#include "research/round5/round5.h"

void enter(const harness *bench) {
  bench->add_kem("R5N1_1KEM_0d", &round5_n1_level_1);
  bench->add_kem("R5N1_5KEM_0d", &round5_n1_level_5);
}
