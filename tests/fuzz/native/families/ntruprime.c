#include "fuzz.h"
#include "research/ntru-prime/ntru_prime.h"

void list_targets(void) {
  add_kem(&sntrup_761, (target){0});
  add_kem(&ntrulpr_653, (target){0});
  add_kem(&ntrulpr_857, (target){0});
}
