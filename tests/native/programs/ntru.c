#include "research/ntru/ntru.h"
#include "harness.h"

void exercise(void) {
  exercise_kem(&ntru_hps_2048_509);
  exercise_kem(&ntru_hps_2048_677);
  exercise_kem(&ntru_hps_4096_821);
  exercise_kem(&ntru_hrss_701);
}
