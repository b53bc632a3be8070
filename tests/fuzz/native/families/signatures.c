#include "fuzz.h"
#include "research/falcon/exports.c"

void list_targets(void) {
  add_signature(&mldsa_44);
  add_signature(&mldsa_87);
  add_signature(&falcon_512);
  add_signature(&falcon_1024);
}
