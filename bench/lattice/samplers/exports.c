// For topic.ts.
#include "common/export.h"
#include "samplers.h"

#define MAX_SAMPLES 2048

static random_stream stream;
static int64_t samples[MAX_SAMPLES];

EXPORT(void, sampler_prepare)(size_t index, uint32_t numerator, uint32_t denominator) {
  stream_init(&stream, (const uint8_t[STREAM_SEED_BYTES]){0}, 0);
  samplers[index]->prepare(numerator, denominator);
}

// The samples last until the next call.
EXPORT(const int64_t *, sampler_run)(size_t index) {
  samplers[index]->sample(samples, MAX_SAMPLES, &stream);
  return samples;
}
