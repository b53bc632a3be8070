#include "research/hqc/hqc.h"
#include "harness.h"

void exercise(void) {
  exercise_kem(&hqc_128);
  exercise_kem(&hqc_192);
  exercise_kem(&hqc_256);
}
