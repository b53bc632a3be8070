#include "harness.h"
#include "research/etm/mlkem_etm.h"

void exercise(void) {
  for (int size = 0; size < 3; size++) {
    for (int mac = 0; mac < MAC_COUNT; mac++) {
      exercise_kem(&mlkem_etm_kems[size][mac]);
    }
  }
}
