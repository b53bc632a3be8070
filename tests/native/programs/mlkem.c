#include "mlkem/mlkem.h"
#include "harness.h"

void exercise(void) {
  exercise_kem(&mlkem_512);
  exercise_kem(&mlkem_768);
  exercise_kem(&mlkem_1024);
}
