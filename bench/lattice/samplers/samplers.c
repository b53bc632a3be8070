#include "samplers.h"

#include "research/ring/sample.h"

static gaussian tables;

static void prepare(uint64_t numerator, uint32_t denominator) {
  gaussian_init(&tables, numerator, denominator);
}

static void sample(int64_t *output, size_t count, random_stream *stream) {
  sample_gaussian(output, count, &tables, stream);
}

const sampler constant_time_sampler = {"constant-time", prepare, sample};

const sampler *const samplers[SAMPLERS] = {&rejection_sampler, &inverse_cdf_sampler,
                                           &knuth_yao_sampler, &ziggurat_sampler,
                                           &constant_time_sampler};
