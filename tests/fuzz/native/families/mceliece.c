#include "research/mceliece/mceliece.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&mceliece_kems[0][1], (target){0});
  add_kem(&mceliece_etm_kems[0][MAC_KMAC256], (target){0});
  // The one size whose rows and syndromes do not fill their last byte.
  add_kem(&mceliece_kems[3][1], (target){0});
  add_kem(&mceliece_etm_kems[3][MAC_KMAC256], (target){0});
}
