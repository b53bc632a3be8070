#include "harness.h"
#include "research/three-bears/three_bears.h"

void enter(const harness *bench) {
  bench->add_kem("BabyBear", &baby_bear);
  bench->add_kem("PapaBear", &papa_bear);
}
