#include "research/frodo/frodo.h"
#include "harness.h"

void exercise(void) {
  exercise_kem(&frodo_640);
  exercise_kem(&frodo_976);
  exercise_kem(&frodo_1344);
}
