#include "research/zzdsd/sets.h"

#include "common/secret.h"
#include "research/ring/sample.h"

#define SIGMA_UNIT 1000

// A factor is below 2^24, so a product stays below n·q·2^24 < 2^86.
#define AUXILIARY {RING_AUXILIARY_1, RING_AUXILIARY_2, RING_AUXILIARY_3}

static const struct {
  ring_parameters ring;
  uint32_t sigmas[3];
  int64_t penalties[2];
} definitions[ZZDSD_SET_COUNT] = {
    // M = 20.7, and 2.728 in the paper.
    [ZZDSD_100] = {{1024, 14186338877441, AUXILIARY},
                   {3192, 62914560, 3397},
                   {23988004108, 7944735592}},
    // M = 2.6, and 1.396.
    [ZZDSD_210] = {{2048, 1125899906949121, AUXILIARY},
                   {3397, 425396146, 3397},
                   {345822296879, 120741749757}},
    // M = 17.3, and 2.728, for both.
    [ZZDSD_ONE_PASS_81] = {{512, 255111169, {255111169}},
                           {3200, 31457280, 3192},
                           {5641892903, 1986183898}},
    [ZZDSD_ONE_PASS_160] = {{1024, 721563649, {721563649}},
                            {3200, 62914560, 3192},
                            {22567571610, 7944735592}},
};

// Padded with zeros, it is also the seed of each `a`.
static const uint8_t domain[STREAM_SEED_BYTES] = "pq-conclave/1/zzdsd";

OUT_OF_LINE void zzdsd_hash(const zzdsd_set *set, uint8_t digest[ZZDSD_HASH_BYTES],
                            zzdsd_purpose purpose, const uint8_t head[ZZDSD_HASH_BYTES],
                            const uint8_t *tail, size_t tail_length) {
  const uint32_t label = zzdsd_label(set, purpose);
  sponge state;
  sponge_init(&state, SHA3_256_RATE);
  sponge_absorb(&state, domain, sizeof domain);
  sponge_absorb(&state, (const uint8_t *)&label, sizeof label);
  sponge_absorb(&state, head, ZZDSD_HASH_BYTES);
  sponge_absorb(&state, tail, tail_length);
  sponge_finish(&state, SHA3_SUFFIX);
  sponge_squeeze(&state, digest, ZZDSD_HASH_BYTES);
  secret_wipe(&state, sizeof state);
}

static void build(zzdsd_set *set, zzdsd_set_id id) {
  const ring *r = &set->ring;
  const uint32_t *sigmas = definitions[id].sigmas;
  set->id = id;
  set->is_one_pass = id == ZZDSD_ONE_PASS_81 || id == ZZDSD_ONE_PASS_160;
  ring_init(&set->ring, &definitions[id].ring);
  if (!r->is_split) {
    wide_prime_init(&set->wide_q, r->n, r->q);
  }
  gaussian_init(&set->secret, sigmas[0], SIGMA_UNIT);
  gaussian_init(&set->wide, sigmas[1], SIGMA_UNIT);
  gaussian_init(&set->challenge, sigmas[2], SIGMA_UNIT);
  exp_init(&set->weights, sigmas[1], SIGMA_UNIT);
  memcpy(set->penalties, definitions[id].penalties, sizeof set->penalties);

  random_stream stream;
  ring_integers uniform;
  stream_init(&stream, domain, zzdsd_label(set, ZZDSD_FOR_A));
  sample_uniform(uniform.at, r->n, r->q, &stream);
  ring_element_from(r, &set->a, &uniform);
}

const zzdsd_set *zzdsd_open(zzdsd_set_id id) {
  static zzdsd_set sets[ZZDSD_SET_COUNT];
  if (sets[id].ring.n == 0) {
    build(&sets[id], id);
  }
  return &sets[id];
}
