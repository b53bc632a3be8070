// The subroutines of Table 4.1 of Kristiansen's thesis, on its parameter set.
#include "harness.h"
#include "research/ring/reconcile.h"
#include "research/ring/sample.h"
#include "research/rlwe-group/sets.h"

static const rlwe_set *set;
// The same ring with a third prime, which allows two full-sized factors.
static ring full_ring;
static ring_integers small, large, output;
static ring_element element, product;
static ring_factor factor;
static uint8_t key[RING_MAX_N / 8], hint[RING_MAX_N / 8];

// Each sampler pays for its own randomness, from the seed on.
static random_stream *fresh_stream(void) {
  static const uint8_t seed[STREAM_SEED_BYTES];
  static random_stream stream;
  static uint32_t label;
  stream_init(&stream, seed, label++);
  return &stream;
}

static void prepare(void) {
  set = rlwe_open(RLWE_THESIS);
  const ring *r = &set->ring;
  ring_init(&full_ring,
            &(ring_parameters){r->n, r->q, {RING_AUXILIARY_1, RING_AUXILIARY_2, RING_AUXILIARY_3}});
  sample_gaussian(small.at, r->n, &set->narrow, fresh_stream());
  sample_uniform(large.at, r->n, r->q, fresh_stream());
  element = set->a;
}

KERNEL(uniform) { sample_uniform(output.at, set->ring.n, set->ring.q, fresh_stream()); }

KERNEL(narrow) { sample_gaussian(output.at, set->ring.n, &set->narrow, fresh_stream()); }

KERNEL(wide) { sample_gaussian(output.at, set->ring.n, &set->wide, fresh_stream()); }

// One transform modulo q stands against one for each of our two primes.
KERNEL(forward) {
  ntt_forward(&set->ring.primes[0], factor.residues);
  ntt_forward(&set->ring.primes[1], factor.residues + set->ring.n);
}

KERNEL(inverse) {
  ntt_inverse(&set->ring.primes[0], factor.residues);
  ntt_inverse(&set->ring.primes[1], factor.residues + set->ring.n);
}

// From coefficients to coefficients, with neither factor transformed beforehand.
static void convolve(const ring *r, const ring_integers *second) {
  ring_factor_from(r, &factor, second);
  ring_multiply(r, &product, &element, &factor);
}

KERNEL(convolve_small) { convolve(&set->ring, &small); }

KERNEL(convolve_large) { convolve(&full_ring, &large); }

KERNEL(rec_msg) {
  uint64_t coins[RING_MAX_N / 32];
  stream_read(fresh_stream(), coins, set->ring.n / 32);
  peikert_hint(key, hint, large.at, set->ring.n, set->ring.q, coins);
}

KERNEL(rec_key) { peikert_key(key, hint, large.at, set->ring.n, set->ring.q); }

void enter(const harness *bench) {
  prepare();
  const char *name = "Ring-LWE subroutines";
  bench->add_step((step){name, "uniform sampling", uniform, NULL});
  bench->add_step((step){name, "narrow sampling", narrow, NULL});
  bench->add_step((step){name, "wide sampling", wide, NULL});
  bench->add_step((step){name, "NTT", forward, NULL});
  bench->add_step((step){name, "inverse NTT", inverse, NULL});
  bench->add_step((step){name, "convolution by a secret", convolve_small, NULL});
  bench->add_step((step){name, "convolution, any two", convolve_large, NULL});
  bench->add_step((step){name, "recMsg", rec_msg, NULL});
  bench->add_step((step){name, "recKey", rec_key, NULL});
}
