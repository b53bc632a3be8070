#include "harness.h"
#include "research/falcon/exports.c"

void exercise(void) {
  // Falcon's key generation and sampling reject in variable time, and it makes no claim here.
  if (!is_under_valgrind()) {
    exercise_signature(&falcon_512);
    exercise_signature(&falcon_1024);
  }
}
