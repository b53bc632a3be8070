#include "research/round5/round5.h"
#include "harness.h"

void exercise(void) {
  exercise_kem(&round5_n1_level_1);
  exercise_kem(&round5_n1_level_5);
}
