#include "fuzz.h"
#include "research/etm/mlkem_etm.h"

void list_targets(void) {
  for (size_t size = 0; size < 3; size++) {
    for (int mac = 0; mac < MAC_COUNT; mac++) {
      add_kem(&mlkem_etm_kems[size][mac], (target){.rows = {{3329, 256 * (size + 2)}}});
    }
  }
}
