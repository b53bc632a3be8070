// One build of the core and of the benchmark's samplers.
#ifndef NATIVE_BENCH_LATTICE_SAMPLERS_CONTENDER_H
#define NATIVE_BENCH_LATTICE_SAMPLERS_CONTENDER_H

#include "research/bliss/bliss.h"
#include "samplers.h"

#define SAMPLES 2048

typedef struct {
  const char *name;
  const sampler *const *samplers;
  // Both use a stream of the build's own, since its layout depends on the back end.
  void (*restart_stream)(void);
  void (*sample)(const sampler *which, int64_t output[SAMPLES]);

  __typeof__(bliss_load) *load;
  __typeof__(bliss_keygen) *keygen;
  __typeof__(bliss_sign) *sign;
  __typeof__(bliss_verify) *verify;
} samplers_contender;

extern const samplers_contender samplers_avx2, samplers_portable;

#endif
