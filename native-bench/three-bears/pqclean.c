#include "peers/nist.h"

void enter(const harness *bench) {
  ADD_PQCLEAN_KEM(bench, "BabyBear", BABYBEAR);
  ADD_PQCLEAN_KEM(bench, "PapaBear", PAPABEAR);
}
