#include "research/bike/bike.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&bike_l1, (target){0});
  add_kem(&bike_l5, (target){.is_slow = true});
}
