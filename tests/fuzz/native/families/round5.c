#include "research/round5/round5.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&round5_n1_level_1, (target){0});
  add_kem(&round5_n1_level_5, (target){0});
}
