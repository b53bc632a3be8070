#include "research/lattice-kem/sets.h"

// BCNS's moduli are composite and DXL-150's is above 2^30. With a factor of one signed byte, a
// product stays below n·q·128 < 2^49, so two auxiliary primes hold it.
#define AUXILIARY {RING_AUXILIARY_1, RING_AUXILIARY_2}

static const struct {
  lattice_scheme scheme;
  ring_parameters ring;
} definitions[LATTICE_SET_COUNT] = {
    [DXL_76] = {SCHEME_DXL, {512, 536881153, {536881153}}},
    [DXL_150] = {SCHEME_DXL, {1024, 2147493889, AUXILIARY}},
    [BCNS_91] = {SCHEME_BCNS, {512, 46565383, AUXILIARY}},
    [BCNS_180] = {SCHEME_BCNS, {1024, 131964963, AUXILIARY}},
    [LPR_100] = {SCHEME_LPR, {512, 12865537, {12865537}}},
    [LPR_192] = {SCHEME_LPR, {1024, 52457473, {52457473}}},
    [NEWHOPE_106] = {SCHEME_NEWHOPE, {512, NEWHOPE_Q, {NEWHOPE_Q}}},
    [NEWHOPE_229] = {SCHEME_NEWHOPE, {1024, NEWHOPE_Q, {NEWHOPE_Q}}},
    [NEWHOPE_CCA_106] = {SCHEME_NEWHOPE, {512, NEWHOPE_Q, {NEWHOPE_Q}}},
    [NEWHOPE_CCA_229] = {SCHEME_NEWHOPE, {1024, NEWHOPE_Q, {NEWHOPE_Q}}},
};

// Padded with zeros, it is also the seed of each fixed `a`.
static const uint8_t domain[LATTICE_SEED_BYTES] = "pq-conclave/1/lattice kem";

static gaussian narrow;

void lattice_noise(const lattice_set *set, ring_integers *noise, random_stream *stream) {
  const uint32_t n = set->ring.n;
  if (set->scheme == SCHEME_NEWHOPE) {
    sample_binomial(noise->at, n, n == 512 ? 24 : 16, stream);
  } else {
    sample_gaussian(noise->at, n, &narrow, stream);
  }
}

// A uniform transform is that of a uniform element. Of 16-bit candidates, 94% are below 5q.
static void sample_newhope_transform(uint32_t *values, size_t n, random_stream *stream) {
  union {
    uint64_t words[STREAM_BLOCK_WORDS];
    uint16_t candidates[4 * STREAM_BLOCK_WORDS];
  } block;
  for (size_t done = 0; done < n;) {
    stream_read(stream, block.words, STREAM_BLOCK_WORDS);
    for (size_t i = 0; i < 4 * STREAM_BLOCK_WORDS && done < n; i++) {
      values[done] = block.candidates[i];
      done += block.candidates[i] < 5 * NEWHOPE_Q;
    }
  }
  const vec q = vec_splat32(NEWHOPE_Q), two_q = vec_add32(q, q), four_q = vec_add32(two_q, two_q);
  for (uint32_t *at = values; at < values + n; at += VEC32_LANES) {
    vec below_two_q = vec_reduce_once32(vec_reduce_once32(vec_load(at), four_q), two_q);
    vec_store(at, vec_reduce_once32(below_two_q, q));
  }
}

OUT_OF_LINE void lattice_expand_a(const lattice_set *set, ring_element *a, const uint8_t *seed) {
  const ring *r = &set->ring;
  random_stream stream;
  stream_init(&stream, seed, lattice_label(set, FOR_A));
  if (set->scheme == SCHEME_NEWHOPE) {
    sample_newhope_transform(a->residues, r->n, &stream);
    return;
  }
  ring_integers uniform;
  sample_uniform(uniform.at, r->n, r->q, &stream);
  ring_element_from(r, a, &uniform);
}

OUT_OF_LINE void lattice_hash(const lattice_set *set, uint8_t *digest, lattice_purpose purpose,
                              const uint8_t *head, const uint8_t *tail, size_t tail_length) {
  const uint32_t label = lattice_label(set, purpose);
  sponge state;
  sponge_init(&state, SHA3_256_RATE);
  sponge_absorb(&state, domain, sizeof domain);
  sponge_absorb(&state, (const uint8_t *)&label, sizeof label);
  sponge_absorb(&state, head, head ? LATTICE_HASH_BYTES : 0);
  sponge_absorb(&state, tail, tail_length);
  sponge_finish(&state, SHA3_SUFFIX);
  sponge_squeeze(&state, digest, LATTICE_HASH_BYTES);
  secret_wipe(&state, sizeof state);
}

const lattice_set *lattice_open(lattice_set_id id) {
  static lattice_set sets[LATTICE_SET_COUNT];
  lattice_set *set = &sets[id];
  if (set->ring.n != 0) {
    return set;
  }
  set->id = id;
  set->scheme = definitions[id].scheme;
  set->has_own_a = id == NEWHOPE_106 || id == NEWHOPE_229;
  ring_init(&set->ring, &definitions[id].ring);
  if (!set->has_own_a) {
    lattice_expand_a(set, &set->a, domain);
  }
  if (set->scheme != SCHEME_NEWHOPE && narrow.top.count == 0) {
    gaussian_init(&narrow, 319, 100);
  }
  return set;
}
