#include "harness.h"
#include "research/ntru/ntru.h"
#include "research/saber/saber.h"

void enter(const harness *bench) {
  bench->add_kem("LightSaber", &saber_light);
  bench->add_kem("Saber", &saber_standard);
  bench->add_kem("FireSaber", &saber_fire);
  bench->add_kem("NTRU-HPS-2048-509", &ntru_hps_2048_509);
  bench->add_kem("NTRU-HPS-2048-677", &ntru_hps_2048_677);
  bench->add_kem("NTRU-HPS-4096-821", &ntru_hps_4096_821);
  bench->add_kem("NTRU-HRSS-701", &ntru_hrss_701);
}
