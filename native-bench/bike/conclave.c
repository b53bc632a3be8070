#include "harness.h"
#include "research/bike/bike.h"

void enter(const harness *bench) {
  bench->add_kem("BIKE-L1", &bike_l1);
  bench->add_kem("BIKE-L5", &bike_l5);
}
