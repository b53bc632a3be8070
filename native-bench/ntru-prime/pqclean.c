#include "peers/nist.h"

void enter(const harness *bench) {
  ADD_PQCLEAN_KEM(bench, "sntrup761", SNTRUP761);
  ADD_PQCLEAN_KEM(bench, "ntrulpr653", NTRULPR653);
  ADD_PQCLEAN_KEM(bench, "ntrulpr857", NTRULPR857);
}
