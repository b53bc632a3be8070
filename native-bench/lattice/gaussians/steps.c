// Table 2 of Bindel et al. A step draws 2,048 samples, with the SHAKE256 that they need. A sampler
// has one set of tables, so each deviation is a part.
#include "harness.h"
#include "samplers.h"

#define SAMPLES 2048

static random_stream stream;
static int64_t samples[SAMPLES];

static void sample(const void *subject, size_t turn) {
  (void)turn;
  ((const sampler *)subject)->sample(samples, SAMPLES, &stream);
}

void enter(const harness *bench) {
  // The narrowest and the widest deviation in the paper's protocols.
  const char *name = bench->part == 0 ? "Gaussian 3.19" : "Gaussian 425396";
  for (size_t i = 0; i < SAMPLERS; i++) {
    samplers[i]->prepare(bench->part == 0 ? 319 : 425396, bench->part == 0 ? 100 : 1);
    stream_init(&stream, (const uint8_t[STREAM_SEED_BYTES]){0}, 0);
    sample(samplers[i], 0);
    bench->agree(samplers[i]->name, samples, sizeof samples);
    bench->add_step((step){name, samplers[i]->name, sample, samplers[i]});
  }
}
