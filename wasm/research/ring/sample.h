// Samplers whose time and memory accesses say nothing of their output. Each writes `count`
// integers, a multiple of 64.
#ifndef CONCLAVE_RING_SAMPLE_H
#define CONCLAVE_RING_SAMPLE_H

#include "research/ring/gaussian.h"
#include "research/ring/stream.h"

// In [0, q). It shows only which candidates it discarded.
void sample_uniform(int64_t *output, size_t count, uint64_t q, random_stream *stream);

// The sum of k random bits less the sum of k more, for k = 8, 16, 24 or 32.
void sample_binomial(int64_t *output, size_t count, uint32_t k, random_stream *stream);

void sample_gaussian(int64_t *output, size_t count, const gaussian *g, random_stream *stream);

#endif
