#include "fuzz.h"
#include "research/three-bears/three_bears.h"

void list_targets(void) {
  add_kem(&baby_bear, (target){0});
  add_kem(&papa_bear, (target){0});
}
