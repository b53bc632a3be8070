#include <math.h>

#include "check.h"
#include "research/ring/pack.h"

#define MEMBERS 5
#define POLYNOMIAL_BYTES 24576

static uint64_t seed_words[MEMBERS][STREAM_SEED_BYTES / 8];
static uint8_t z[MEMBERS][POLYNOMIAL_BYTES], x[MEMBERS][POLYNOMIAL_BYTES];
static uint8_t keys[MEMBERS][RING_MAX_N / 8], hint[RING_MAX_N / 8];

static const uint8_t *seed(size_t member) { return (const uint8_t *)seed_words[member]; }

static void draw_seeds(void) {
  stream_read(&randomness, (uint64_t *)seed_words, sizeof seed_words / 8);
}

static void run_apon_or_choi(const rlwe_set *set, bool is_choi) {
  static rlwe_sum sum;
  draw_seeds();
  for (size_t i = 0; i < MEMBERS; i++) {
    rlwe_share(set, z[i], seed(i));
  }
  for (size_t i = 0; i < MEMBERS; i++) {
    const uint8_t *left = z[(i + MEMBERS - 1) % MEMBERS];
    CHECK(rlwe_difference(set, x[i], left, z[(i + 1) % MEMBERS], seed(i), i == 0));
  }
  for (size_t i = MEMBERS; i-- > 0;) {
    const bool is_last = i == MEMBERS - 1;
    CHECK(rlwe_sum_start(set, &sum, z[(i + MEMBERS - 1) % MEMBERS], seed(i), is_choi, is_last));
    for (size_t j = 0; j < MEMBERS - 1u + is_choi; j++) {
      CHECK(rlwe_sum_add(set, &sum, x[(i + j) % MEMBERS]));
    }
    if (is_last) {
      rlwe_sum_hint(set, keys[i], hint, &sum, seed(i));
    } else {
      rlwe_sum_key(set, keys[i], hint, &sum);
    }
  }
}

static void run_ding(const rlwe_set *set) {
  draw_seeds();
  for (uint32_t round = 0; round < MEMBERS - 1; round++) {
    for (size_t i = 0; i < MEMBERS; i++) {
      CHECK(ding_pass(set, x[(i + 1) % MEMBERS], z[i], seed(i), round));
    }
    memcpy(z, x, sizeof z);
  }
  for (size_t i = 0; i < MEMBERS; i++) {
    CHECK(ding_finish(set, keys[i], hint, z[i], seed(i), i == 0));
  }
}

static void run_exchange(const rlwe_set *set, int which) {
  if (which == 2) {
    run_ding(set);
  } else {
    run_apon_or_choi(set, which == 1);
  }
}

// Prints a digest of all that was sent and agreed, which every back end must match.
void check_agreement(void) {
  sponge transcript;
  sponge_init(&transcript, SHAKE256_RATE);
  for (rlwe_set_id id = 0; id < RLWE_SET_COUNT; id++) {
    const rlwe_set *set = rlwe_open(id);
    for (int which = 0; which < 3; which++) {
      run_exchange(set, which);
      int ones = 0;
      for (size_t i = 0; i < set->ring.n / 8; i++) {
        ones += __builtin_popcount(keys[0][i]);
      }
      CHECK(fabs(ones - set->ring.n / 2.0) < 2.5 * sqrt(set->ring.n));
      for (size_t i = 0; i < MEMBERS; i++) {
        CHECK(memcmp(keys[i], keys[0], set->ring.n / 8) == 0);
        sponge_absorb(&transcript, x[i], ring_packed_bytes(&set->ring));
      }
      sponge_absorb(&transcript, hint, set->ring.n / 8);
      sponge_absorb(&transcript, keys[0], set->ring.n / 8);
    }
  }
  uint64_t digest;
  sponge_finish(&transcript, SHAKE_SUFFIX);
  sponge_squeeze(&transcript, (uint8_t *)&digest, sizeof digest);
  printf("%016llx\n", (unsigned long long)digest);
}

static bool has_deviation(const rlwe_set *set, const ring_element *element, double sigma) {
  static ring_integers noise;
  const int64_t q = (int64_t)set->ring.q;
  double squares = 0;
  ring_coefficients(&set->ring, &noise, element);
  for (size_t i = 0; i < set->ring.n; i++) {
    squares += pow((double)((noise.at[i] + q / 2) % q - q / 2), 2);
  }
  return fabs(sqrt(squares / set->ring.n) / sigma - 1) < 0.1;
}

static bool is_noise(const rlwe_set *set, const uint8_t *packed, double sigma) {
  static ring_element element;
  return ring_unpack(&set->ring, &element, packed) && has_deviation(set, &element, sigma);
}

// Members would agree without any noise, so agreement cannot show that it is there.
void check_noise(void) {
  static const uint8_t zero[POLYNOMIAL_BYTES];
  static rlwe_sum sum;
  static ring_element share;
  const double wide[] = {2013268551, 6039805822, 16106142600, 94371960};
  for (rlwe_set_id id = 0; id < RLWE_SET_COUNT; id++) {
    const rlwe_set *set = rlwe_open(id);
    draw_seeds();
    CHECK(rlwe_difference(set, x[0], zero, zero, seed(0), true) && is_noise(set, x[0], wide[id]));
    CHECK(rlwe_difference(set, x[0], zero, zero, seed(0), false) && is_noise(set, x[0], 2));
    CHECK(ding_pass(set, x[1], zero, seed(0), 1) && is_noise(set, x[1], 4));
    CHECK(ding_pass(set, x[2], zero, seed(0), 2) && memcmp(x[1], x[2], 64) != 0);
    CHECK(rlwe_sum_start(set, &sum, zero, seed(0), false, true) &&
          has_deviation(set, &sum.total, 2));
    CHECK(rlwe_sum_start(set, &sum, zero, seed(0), true, true) &&
          has_deviation(set, &sum.running, 2));

    // A sum that starts from a holds a·s, which leaves the share's e.
    ring_pack(&set->ring, z[0], &set->a);
    rlwe_share(set, z[1], seed(0));
    CHECK(rlwe_sum_start(set, &sum, z[0], seed(0), false, false));
    CHECK(ring_unpack(&set->ring, &share, z[1]) && !has_deviation(set, &share, 2));
    ring_subtract(&set->ring, &share, &share, &sum.total);
    CHECK(has_deviation(set, &share, 2));
  }
}
