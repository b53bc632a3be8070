#include "harness.h"
#include "research/falcon/exports.c"

void exercise(void) {
  exercise_signature(&falcon_512);
  exercise_signature(&falcon_1024);
}
