// The steps that Tables 3, 4, 5 and 8 of Bindel et al. time.
#include "harness.h"
#include "research/lattice-kem/d4.h"
#include "research/lattice-kem/lpr.h"
#include "research/lattice-kem/sets.h"
#include "research/ring/reconcile.h"
#include "research/zzdsd/sets.h"

#define KEM_SETS (NEWHOPE_229 + 1)

// One of the two sets is null.
typedef struct {
  const lattice_set *kem;
  const zzdsd_set *exchange;
  const ring *ring;
  ring_integers small, large;
  ring_element element;
} inputs;

static ring_integers output;
static ring_element result;
static ring_factor factor;
static uint64_t coins[RING_MAX_N / 32];
static uint8_t key[RING_MAX_N / 8], hint[RING_MAX_N / 4];

// Each sampler pays for its own randomness, from the seed on.
static random_stream *stream_for(size_t turn) {
  static random_stream stream;
  stream_init(&stream, (uint8_t[STREAM_SEED_BYTES]){0}, (uint32_t)turn);
  return &stream;
}

#define STEP(name) static void name(const void *subject, __attribute__((unused)) size_t turn)

STEP(noise) {
  const inputs *in = subject;
  if (in->kem) {
    lattice_noise(in->kem, &output, stream_for(turn));
  } else {
    sample_gaussian(output.at, in->ring->n, &in->exchange->secret, stream_for(turn));
  }
}

STEP(wide_noise) {
  const inputs *in = subject;
  sample_gaussian(output.at, in->ring->n, &in->exchange->wide, stream_for(turn));
}

STEP(doubling) {
  const inputs *in = subject;
  ring_add(in->ring, &result, &in->element, &in->element);
}

// From coefficients to coefficients, as in the paper. The schemes skip some of these transforms.
STEP(product) {
  const inputs *in = subject;
  ring_element_from(in->ring, &result, &in->large);
  ring_factor_from(in->ring, &factor, &in->small);
  ring_multiply(in->ring, &result, &result, &factor);
  ring_coefficients(in->ring, &output, &result);
}

STEP(sum) {
  const inputs *in = subject;
  ring_add(in->ring, &result, &in->element, in->kem ? &in->kem->a : &in->exchange->a);
}

// ZZDSD's Cha and Mod2 are DXL's functions.
static lattice_scheme scheme_of(const inputs *in) { return in->kem ? in->kem->scheme : SCHEME_DXL; }

STEP(helper) {
  const inputs *in = subject;
  const size_t n = in->ring->n;
  const uint64_t q = in->ring->q;
  switch (scheme_of(in)) {
  case SCHEME_DXL:
    parity_hint(hint, in->large.at, n, q, coins);
    break;
  case SCHEME_BCNS:
    peikert_hint(key, hint, in->large.at, n, q, coins);
    break;
  case SCHEME_LPR:
    lpr_encode(output.at, n, q, coins);
    break;
  case SCHEME_NEWHOPE:
    d4_hint(hint, in->large.at, n, q, coins);
    break;
  }
}

STEP(reconciliation) {
  const inputs *in = subject;
  const size_t n = in->ring->n;
  const uint64_t q = in->ring->q;
  switch (scheme_of(in)) {
  case SCHEME_DXL:
    parity_key(key, hint, in->large.at, n, q);
    break;
  case SCHEME_BCNS:
    peikert_key(key, hint, in->large.at, n, q);
    break;
  case SCHEME_LPR:
    lpr_decode(key, in->large.at, n, q);
    break;
  case SCHEME_NEWHOPE:
    d4_key(key, hint, in->large.at, n, q);
    break;
  }
}

STEP(random_bits) {
  const inputs *in = subject;
  stream_read(stream_for(turn), coins, lattice_coin_words(in->kem));
}

static void add_set(const harness *bench, const char *benchmark, inputs *in) {
  const ring *r = in->ring = in->kem ? &in->kem->ring : &in->exchange->ring;
  noise(in, 0);
  in->small = output;
  sample_uniform(in->large.at, r->n, r->q, stream_for(1));
  ring_element_from(r, &in->element, &in->large);
  const step all[] = {
      {benchmark, "noise", noise, in},
      {benchmark, "doubling", doubling, in},
      {benchmark, "product", product, in},
      {benchmark, "sum", sum, in},
      {benchmark, "helper", helper, in},
      {benchmark, "reconciliation", reconciliation, in},
      in->kem ? (step){benchmark, "random bits", random_bits, in}
              : (step){benchmark, "wide noise", wide_noise, in},
  };
  for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
    bench->add_step(all[i]);
  }
}

void enter(const harness *bench) {
  static const char *const kem_names[KEM_SETS] = {
      "DXL-76 steps",  "DXL-150 steps", "BCNS-91 steps",     "BCNS-180 steps",
      "LPR-100 steps", "LPR-192 steps", "NewHope-106 steps", "NewHope-229 steps"};
  static const char *const exchange_names[ZZDSD_SET_COUNT] = {
      "2-ZZDSD-100 steps", "2-ZZDSD-210 steps", "1-ZZDSD-81 steps", "1-ZZDSD-160 steps"};
  static inputs kems[KEM_SETS], exchanges[ZZDSD_SET_COUNT];
  for (lattice_set_id id = 0; id < KEM_SETS; id++) {
    kems[id].kem = lattice_open(id);
    add_set(bench, kem_names[id], &kems[id]);
  }
  for (zzdsd_set_id id = 0; id < ZZDSD_SET_COUNT; id++) {
    exchanges[id].exchange = zzdsd_open(id);
    add_set(bench, exchange_names[id], &exchanges[id]);
  }
}
