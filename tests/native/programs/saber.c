#include "research/saber/saber.h"
#include "harness.h"

void exercise(void) {
  exercise_kem(&saber_light);
  exercise_kem(&saber_standard);
  exercise_kem(&saber_fire);
}
