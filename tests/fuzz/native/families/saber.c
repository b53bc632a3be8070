#include "research/saber/saber.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&saber_light, (target){0});
  add_kem(&saber_standard, (target){0});
  add_kem(&saber_fire, (target){0});
}
