#include "subroutines.h"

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

static void uniform(void) { sample_uniform(output.at, set->ring.n, set->ring.q, fresh_stream()); }

static void narrow(void) { sample_gaussian(output.at, set->ring.n, &set->narrow, fresh_stream()); }

static void wide(void) { sample_gaussian(output.at, set->ring.n, &set->wide, fresh_stream()); }

// One transform modulo q stands against one for each of our two primes.
static void forward(void) {
  ntt_forward(&set->ring.primes[0], factor.residues);
  ntt_forward(&set->ring.primes[1], factor.residues + set->ring.n);
}

static void inverse(void) {
  ntt_inverse(&set->ring.primes[0], factor.residues);
  ntt_inverse(&set->ring.primes[1], factor.residues + set->ring.n);
}

// From coefficients to coefficients, with neither factor transformed beforehand.
static void convolve(const ring *r, const ring_integers *second) {
  ring_factor_from(r, &factor, second);
  ring_multiply(r, &product, &element, &factor);
}

static void convolve_small(void) { convolve(&set->ring, &small); }

static void convolve_large(void) { convolve(&full_ring, &large); }

static void rec_msg(void) {
  uint64_t coins[RING_MAX_N / 32];
  stream_read(fresh_stream(), coins, set->ring.n / 32);
  peikert_hint(key, hint, large.at, set->ring.n, set->ring.q, coins);
}

static void rec_key(void) { peikert_key(key, hint, large.at, set->ring.n, set->ring.q); }

__attribute__((visibility("default"))) const rlwe_contender CONTENDER = {
    prepare,
    {
        {"uniform sampling", uniform, 149372, 0},
        {"narrow sampling", narrow, 307745, 4},
        {"wide sampling", wide, 6012056, 4},
        {"NTT", forward, 98407, 0},
        {"inverse NTT", inverse, 117253, 0},
        {"convolution by a secret", convolve_small, 327635, 8},
        {"convolution, any two", convolve_large, 327635, 8},
        {"recMsg", rec_msg, 67753, 10},
        {"recKey", rec_key, 23152, 10},
    },
};

#ifdef __wasm__
#include "common/export.h"

EXPORT(int, subroutines_prepare)(void) {
  prepare();
  return SUBROUTINES;
}

EXPORT(const char *, subroutine_name)(int index) { return CONTENDER.subroutines[index].name; }

EXPORT(void, subroutine_run)(int index) { CONTENDER.subroutines[index].run(); }
#endif
