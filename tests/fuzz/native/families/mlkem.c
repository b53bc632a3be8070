#include "mlkem/mlkem.h"
#include "fuzz.h"

void list_targets(void) {
  add_kem(&mlkem_512, (target){.rows = {{3329, 512}}});
  add_kem(&mlkem_768, (target){.rows = {{3329, 768}}});
  add_kem(&mlkem_1024, (target){.rows = {{3329, 1024}}});
}
