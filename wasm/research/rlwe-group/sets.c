#include "research/rlwe-group/sets.h"

#include "research/ring/sample.h"

#define NARROW_SIGMA 2

static const struct {
  ring_parameters ring;
  uint64_t wide_sigma;
} definitions[RLWE_SET_COUNT] = {
    [RLWE_G32] = {{2048, 4813421260801, {1892353, 2543617}}, 2013268551},
    [RLWE_G96] = {{2048, 45356479008769, {8257537, 5492737}}, 6039805822},
    [RLWE_G128] = {{4096, 163551508529153, {16244737, 10067969}}, 16106142600},
    // Secrets are at most 26, so a product stays below n·q·26 < 2^51.
    [RLWE_THESIS] = {{1024, 45510033409, {RING_AUXILIARY_1, RING_AUXILIARY_2}}, 94371960},
};

static void build(rlwe_set *set, rlwe_set_id id) {
  ring_init(&set->ring, &definitions[id].ring);
  set->has_gaussian_noise = id == RLWE_THESIS;
  gaussian_init(&set->narrow, NARROW_SIGMA, 1);
  gaussian_init(&set->wide, definitions[id].wide_sigma, 1);

  static const uint8_t seed[STREAM_SEED_BYTES] = "pq-conclave/1/rlwe group a";
  random_stream stream;
  ring_integers uniform;
  stream_init(&stream, seed, id);
  sample_uniform(uniform.at, set->ring.n, set->ring.q, &stream);
  ring_element_from(&set->ring, &set->a, &uniform);
}

const rlwe_set *rlwe_open(rlwe_set_id id) {
  static rlwe_set sets[RLWE_SET_COUNT];
  static _Bool is_built[RLWE_SET_COUNT];
  if (!is_built[id]) {
    build(&sets[id], id);
    is_built[id] = 1;
  }
  return &sets[id];
}
