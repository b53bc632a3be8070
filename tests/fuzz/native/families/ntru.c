#include "research/ntru/ntru.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&ntru_hps_2048_509, (target){0});
  add_kem(&ntru_hps_2048_677, (target){0});
  add_kem(&ntru_hps_4096_821, (target){0});
  add_kem(&ntru_hrss_701, (target){0});
}
