#include "harness.h"
#include "mldsa/mldsa.h"

void enter(const harness *bench) {
  bench->add_signature("ML-DSA-44", &mldsa_44);
  bench->add_signature("ML-DSA-65", &mldsa_65);
  bench->add_signature("ML-DSA-87", &mldsa_87);
}
