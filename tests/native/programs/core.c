#include "aead.h"
#include "harness.h"
#include "mldsa/mldsa.h"
#include "mlkem/mlkem.h"
#include "xwing/xwing.h"

void exercise(void) {
  exercise_kem(&mlkem_512);
  exercise_kem(&mlkem_768);
  exercise_kem(&mlkem_1024);
  exercise_kem(&xwing);
  exercise_aead();
  exercise_signature(&mldsa_65);
}
