#include "research/frodo/frodo.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&frodo_640, (target){0});
  add_kem(&frodo_976, (target){0});
  add_kem(&frodo_1344, (target){0});
}
