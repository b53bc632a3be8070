// The four Gaussian samplers that Bindel et al. compare, and ours in the same shape. The four have
// the precision of a double, and their time and addresses give their output away. They never ship.
#ifndef BENCH_SAMPLERS_H
#define BENCH_SAMPLERS_H

#include "research/ring/stream.h"

#define SAMPLERS 5
// The tables of the inverse CDF and of Knuth and Yao have a row for each magnitude, to about 8σ.
#define SAMPLER_MAX_SIGMA 500000

typedef struct {
  const char *name;
  // Builds its one set of tables, for σ = numerator / denominator from 2 to SAMPLER_MAX_SIGMA.
  void (*prepare)(uint64_t numerator, uint32_t denominator);
  // `count` is a multiple of 64.
  void (*sample)(int64_t *output, size_t count, random_stream *stream);
} sampler;

extern const sampler rejection_sampler, inverse_cdf_sampler, knuth_yao_sampler, ziggurat_sampler,
    constant_time_sampler;

// In that order.
extern const sampler *const samplers[SAMPLERS];

#endif
