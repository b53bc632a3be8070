#include "research/mceliece/mceliece.h"
#include "harness.h"

void exercise(void) {
  exercise_kem(&mceliece_kems[0][1]);
  exercise_kem(&mceliece_etm_kems[0][MAC_KMAC256]);
  if (!is_under_valgrind()) {
    // The one size whose rows and syndromes do not fill their last byte.
    exercise_kem(&mceliece_kems[3][1]);
  }
}
