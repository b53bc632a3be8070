#include "research/hqc/hqc.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&hqc_128, (target){0});
  add_kem(&hqc_192, (target){0});
  add_kem(&hqc_256, (target){0});
}
