#include "research/rlwe-group/steps.h"

#include "common/secret.h"
#include "research/ring/pack.h"
#include "research/ring/reconcile.h"
#include "research/ring/sample.h"

#define BINOMIAL_K 8

// What a member draws from its seed.
enum { SECRET, COINS, SHARE_NOISE, DIFFERENCE_NOISE, KEY_NOISE, FIRST_PASS_NOISE };

typedef enum { NARROW, EVEN, WIDE } noise_kind;

static void draw(const rlwe_set *set, ring_integers *noise, const uint8_t *seed, uint32_t label,
                 noise_kind kind) {
  const size_t n = set->ring.n;
  random_stream stream;
  stream_init(&stream, seed, label);
  if (kind == WIDE || set->has_gaussian_noise) {
    sample_gaussian(noise->at, n, kind == WIDE ? &set->wide : &set->narrow, &stream);
  } else {
    sample_binomial(noise->at, n, BINOMIAL_K, &stream);
  }
  for (size_t i = 0; kind == EVEN && i < n; i++) {
    noise->at[i] *= 2;
  }
  secret_wipe(&stream, sizeof stream);
}

// Serves elements too, which take no more room than n integers.
static void wipe_polynomial(const rlwe_set *set, void *polynomial) {
  secret_wipe(polynomial, set->ring.n * sizeof(int64_t));
}

OUT_OF_LINE static void multiply_by_secret(const rlwe_set *set, ring_element *product,
                                           const ring_element *element, const uint8_t *seed) {
  const ring *r = &set->ring;
  ring_integers secret;
  ring_factor factor;
  draw(set, &secret, seed, SECRET, NARROW);
  ring_factor_from(r, &factor, &secret);
  ring_multiply(r, product, element, &factor);
  wipe_polynomial(set, &secret);
  secret_wipe(&factor, sizeof(uint32_t) * r->prime_count * r->n);
}

OUT_OF_LINE static void add_noise(const rlwe_set *set, ring_element *element, const uint8_t *seed,
                                  uint32_t label, noise_kind kind) {
  ring_integers integers;
  ring_element noise;
  draw(set, &integers, seed, label, kind);
  ring_element_from(&set->ring, &noise, &integers);
  ring_add(&set->ring, element, element, &noise);
  wipe_polynomial(set, &integers);
  wipe_polynomial(set, &noise);
}

// Packs element·s + noise, which is a Ring-LWE sample and so public. It overwrites the element.
static void publish(const rlwe_set *set, uint8_t *bytes, ring_element *element, const uint8_t *seed,
                    uint32_t label, noise_kind kind) {
  multiply_by_secret(set, element, element, seed);
  add_noise(set, element, seed, label, kind);
  ring_pack(&set->ring, bytes, element);
  secret_declassify(bytes, ring_packed_bytes(&set->ring));
}

static void draw_coins(uint64_t *coins, size_t count, const uint8_t *seed) {
  random_stream stream;
  stream_init(&stream, seed, COINS);
  stream_read(&stream, coins, count);
  secret_wipe(&stream, sizeof stream);
}

void rlwe_share(const rlwe_set *set, uint8_t *z, const uint8_t *seed) {
  ring_element a = set->a;
  publish(set, z, &a, seed, SHARE_NOISE, NARROW);
}

bool rlwe_difference(const rlwe_set *set, uint8_t *x, const uint8_t *left, const uint8_t *right,
                     const uint8_t *seed, bool is_first) {
  ring_element difference, subtracted;
  if (!ring_unpack(&set->ring, &difference, right) || !ring_unpack(&set->ring, &subtracted, left)) {
    return false;
  }
  ring_subtract(&set->ring, &difference, &difference, &subtracted);
  publish(set, x, &difference, seed, DIFFERENCE_NOISE, is_first ? WIDE : NARROW);
  return true;
}

bool rlwe_sum_start(const rlwe_set *set, rlwe_sum *sum, const uint8_t *left, const uint8_t *seed,
                    bool is_choi, bool is_last) {
  if (!ring_unpack(&set->ring, &sum->running, left)) {
    return false;
  }
  multiply_by_secret(set, &sum->running, &sum->running, seed);
  // Either way left·s is counted N times. Choi's e'' is too, and Apon's once.
  if (is_choi) {
    memset(&sum->total, 0, sizeof sum->total);
  } else {
    sum->total = sum->running;
  }
  if (is_last) {
    add_noise(set, is_choi ? &sum->running : &sum->total, seed, KEY_NOISE, NARROW);
  }
  return true;
}

bool rlwe_sum_add(const rlwe_set *set, rlwe_sum *sum, const uint8_t *x) {
  ring_element term;
  if (!ring_unpack(&set->ring, &term, x)) {
    return false;
  }
  ring_add(&set->ring, &sum->running, &sum->running, &term);
  ring_add(&set->ring, &sum->total, &sum->total, &sum->running);
  return true;
}

void rlwe_sum_hint(const rlwe_set *set, uint8_t *key, uint8_t *hint, const rlwe_sum *sum,
                   const uint8_t *seed) {
  const ring *r = &set->ring;
  ring_integers b;
  uint64_t coins[RING_MAX_N / 32];
  draw_coins(coins, r->n / 32, seed);
  ring_coefficients(r, &b, &sum->total);
  peikert_hint(key, hint, b.at, r->n, r->q, coins);
  secret_declassify(hint, r->n / 8);
  secret_wipe(coins, sizeof coins);
  wipe_polynomial(set, &b);
}

void rlwe_sum_key(const rlwe_set *set, uint8_t *key, const uint8_t *hint, const rlwe_sum *sum) {
  ring_integers b;
  ring_coefficients(&set->ring, &b, &sum->total);
  peikert_key(key, hint, b.at, set->ring.n, set->ring.q);
  wipe_polynomial(set, &b);
}

bool ding_pass(const rlwe_set *set, uint8_t *sent, const uint8_t *received, const uint8_t *seed,
               uint32_t round) {
  ring_element element;
  if (round == 0) {
    element = set->a;
  } else if (!ring_unpack(&set->ring, &element, received)) {
    return false;
  }
  publish(set, sent, &element, seed, FIRST_PASS_NOISE + round, EVEN);
  return true;
}

bool ding_finish(const rlwe_set *set, uint8_t *key, uint8_t *hint, const uint8_t *received,
                 const uint8_t *seed, bool is_first) {
  const ring *r = &set->ring;
  ring_element element;
  ring_integers k;
  if (!ring_unpack(r, &element, received)) {
    return false;
  }
  multiply_by_secret(set, &element, &element, seed);
  add_noise(set, &element, seed, KEY_NOISE, EVEN);
  ring_coefficients(r, &k, &element);
  if (is_first) {
    uint64_t coins[RING_MAX_N / 64];
    draw_coins(coins, r->n / 64, seed);
    parity_hint(hint, k.at, r->n, r->q, coins);
    secret_declassify(hint, r->n / 8);
    secret_wipe(coins, sizeof coins);
  }
  parity_key(key, hint, k.at, r->n, r->q);
  wipe_polynomial(set, &element);
  wipe_polynomial(set, &k);
  return true;
}
