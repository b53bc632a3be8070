// PQClean's Saber and NTRU, from before it dropped them.
#include "peers/nist.h"

void enter(const harness *bench) {
  ADD_PQCLEAN_KEM(bench, "LightSaber", LIGHTSABER);
  ADD_PQCLEAN_KEM(bench, "Saber", SABER);
  ADD_PQCLEAN_KEM(bench, "FireSaber", FIRESABER);
  ADD_PQCLEAN_KEM(bench, "NTRU-HPS-2048-509", NTRUHPS2048509);
  ADD_PQCLEAN_KEM(bench, "NTRU-HPS-2048-677", NTRUHPS2048677);
  ADD_PQCLEAN_KEM(bench, "NTRU-HPS-4096-821", NTRUHPS4096821);
  ADD_PQCLEAN_KEM(bench, "NTRU-HRSS-701", NTRUHRSS701);
}
