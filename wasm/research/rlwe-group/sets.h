// The parameter sets of the group exchanges. docs/research/rlwe.md says where they come from.
#ifndef CONCLAVE_RLWE_SETS_H
#define CONCLAVE_RLWE_SETS_H

#include "research/ring/gaussian.h"
#include "research/ring/ring.h"

typedef enum { RLWE_G32, RLWE_G96, RLWE_G128, RLWE_THESIS, RLWE_SET_COUNT } rlwe_set_id;

typedef struct {
  ring ring;
  ring_element a;
  // Narrow noise has σ = 2. Unless it is this Gaussian, it is the binomial with k = 8.
  bool has_gaussian_noise;
  gaussian narrow, wide;
} rlwe_set;

// Builds the set's public tables at the first call, which is not thread-safe.
const rlwe_set *rlwe_open(rlwe_set_id id);

#endif
