#include "harness.h"
#include "research/ntru-prime/ntru_prime.h"

void enter(const harness *bench) {
  bench->add_kem("sntrup761", &sntrup_761);
  bench->add_kem("ntrulpr653", &ntrulpr_653);
  bench->add_kem("ntrulpr857", &ntrulpr_857);
}
