#include "aead_targets.h"
#include "fuzz.h"
#include "mldsa/mldsa.h"
#include "mlkem/mlkem.h"
#include "xwing/xwing.h"

void list_targets(void) {
  add_kem(&mlkem_512, (target){.rows = {{3329, 512}}});
  add_kem(&mlkem_768, (target){.rows = {{3329, 768}}});
  add_kem(&mlkem_1024, (target){.rows = {{3329, 1024}}});
  add_kem(&xwing, (target){.rows = {{3329, 768}}});
  add_aead();
  add_signature(&mldsa_65);
}
