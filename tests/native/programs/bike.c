// Besides running the KEM, holds its arithmetic and decoder to plain models. Honest cipher texts
// would decode even if a step of the decoder were wrong, only with more failures than it may have.
#include "research/bike/bike.h"

#include <string.h>

#include "harness.h"
#include "research/bike/decode.h"

// A byte for each coefficient.
typedef uint8_t plain[BIKE_MAX_R];

static uint32_t below(uint32_t limit) {
  uint32_t draw;
  fill_public(&draw, sizeof draw);
  return draw % limit;
}

static bike_poly packed(const plain a, uint32_t r) {
  bike_poly poly = {0};
  for (uint32_t i = 0; i < r; i++) {
    poly.words[i / 64] |= (uint64_t)a[i] << i % 64;
  }
  return poly;
}

static void require_same(const bike_poly *a, const plain b, uint32_t r, const char *what) {
  const bike_poly expected = packed(b, r);
  require_equal(a, &expected, bike_span(r) * sizeof(uint64_t), what);
}

static void add_product(plain sum, const plain a, const plain sparse, uint32_t r) {
  for (uint32_t i = 0; i < r; i++) {
    for (uint32_t j = 0; sparse[i] && j < r; j++) {
      sum[i + j < r ? i + j : i + j - r] ^= a[j];
    }
  }
}

// The first positions are the last, the first and the end of the whole words.
static void draw_sparse(plain a, uint32_t *positions, uint32_t count, uint32_t r) {
  const uint32_t edges[] = {r - 1, 0, r / 64 * 64, r / 64 * 64 - 1};
  memset(a, 0, r);
  for (uint32_t i = 0; i < count;) {
    positions[i] = i < 4 ? edges[i] : below(r);
    if (!a[positions[i]]) {
      a[positions[i++]] = 1;
    }
  }
}

static void check_arithmetic(const bike_set *set) {
  const uint32_t r = set->r;
  plain a, sparse, product = {0};
  uint32_t positions[BIKE_MAX_KEY_WEIGHT];
  bike_poly b, result;
  draw_sparse(sparse, positions, set->key_weight, r);
  bike_poly_from_positions(&b, positions, set->key_weight, 0, r);
  require_same(&b, sparse, r, "positions set their coefficients");
  for (uint32_t i = 0; i < r; i++) {
    a[i] = (uint8_t)(below(256) >> 7);
  }
  add_product(product, a, sparse, r);
  const bike_poly dense = packed(a, r);
  bike_multiply(&result, &dense, &b, r);
  require_same(&result, product, r, "a product is the plain one");
  bike_multiply(&result, &b, &dense, r);
  require_same(&result, product, r, "a product is the same either way round");
}

typedef struct {
  const bike_set *set;
  bike_check key[2];
  plain h[2], syndrome, error[2], black[2], gray[2];
} model;

// BFIter of the specification if `among` is null, and otherwise BFMaskedIter.
static void model_step(model *m, plain *among) {
  const uint32_t r = m->set->r, d = m->set->key_weight;
  uint64_t weight = 0;
  for (uint32_t j = 0; j < r; j++) {
    weight += m->syndrome[j];
  }
  uint64_t threshold = (m->set->threshold_base + m->set->threshold_slope * weight) / 100000000;
  threshold = among ? (d + 1) / 2 + 1 : threshold < (d + 1) / 2 ? (d + 1) / 2 : threshold;
  plain flips[2];
  for (int half = 0; half < 2; half++) {
    for (uint32_t j = 0; j < r; j++) {
      uint32_t counter = 0;
      for (uint32_t k = 0; k < d; k++) {
        const uint32_t at = j + m->key[half].positions[k];
        counter += m->syndrome[at < r ? at : at - r];
      }
      flips[half][j] = counter >= threshold && (!among || among[half][j]);
      m->error[half][j] ^= flips[half][j];
      if (!among) {
        m->black[half][j] = flips[half][j];
        m->gray[half][j] = counter < threshold && counter + 3 >= threshold;
      }
    }
  }
  add_product(m->syndrome, m->h[0], flips[0], r);
  add_product(m->syndrome, m->h[1], flips[1], r);
}

// The error is so heavy that the last round still has work, so the result shows every step.
static void check_decoder(const bike_set *set, uint32_t half_weight) {
  static model m;
  const uint32_t r = set->r;
  m = (model){.set = set};
  plain sent[2];
  uint32_t positions[BIKE_MAX_ERROR_WEIGHT];
  for (int half = 0; half < 2; half++) {
    draw_sparse(m.h[half], m.key[half].positions, set->key_weight, r);
    m.key[half].poly = packed(m.h[half], r);
    draw_sparse(sent[half], positions, half_weight, r);
    add_product(m.syndrome, m.h[half], sent[half], r);
  }
  bike_poly c0, found[2];
  const bike_poly syndrome = packed(m.syndrome, r);
  bike_invert(&c0, &m.key[0].poly, r);
  bike_multiply(&c0, &c0, &syndrome, r);
  require(bike_decode(set, found, &c0, m.key) == UINT32_MAX, "the decoder says that it failed");

  model_step(&m, NULL);
  model_step(&m, m.black);
  model_step(&m, m.gray);
  for (int round = 2; round <= 5; round++) {
    model_step(&m, NULL);
  }
  require(memchr(m.black[0], 1, r), "the last round flips a bit");
  require(memchr(m.syndrome, 1, r), "the model fails too");
  require_same(&found[0], m.error[0], r, "the decoder finds the model's e0");
  require_same(&found[1], m.error[1], r, "the decoder finds the model's e1");
}

void exercise(void) {
  exercise_kem(&bike_l1);
  if (!is_under_valgrind()) {
    exercise_kem(&bike_l5);
    check_arithmetic(bike_l1.parameters);
    check_arithmetic(bike_l5.parameters);
    check_decoder(bike_l1.parameters, 82);
    check_decoder(bike_l5.parameters, 153);
  }
}
