#include "fuzz.h"
#include "research/falcon/exports.c"

void list_targets(void) {
  add_signature(&falcon_512);
  add_signature(&falcon_1024);
}
