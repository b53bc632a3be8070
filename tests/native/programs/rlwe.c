#include "harness.h"
#include "research/ring/stream.h"
#include "research/rlwe-group/steps.h"

// Each step once, for a member whose neighbours hold its own share. Agreement is checked elsewhere.
static void exercise_set(const rlwe_set *set) {
  static rlwe_sum sum;
  static uint8_t z[24576], x[sizeof z];
  uint8_t seed[STREAM_SEED_BYTES], key[RING_MAX_N / 8] = {0}, hint[sizeof key] = {0};
  fill_secret(seed, sizeof seed);

  rlwe_share(set, z, seed);
  for (int is_special = 0; is_special < 2; is_special++) {
    require(rlwe_difference(set, x, z, z, seed, is_special), "a share is in range");
    require(rlwe_sum_start(set, &sum, z, seed, is_special, is_special), "a sum starts");
    require(rlwe_sum_add(set, &sum, x), "a difference is in range");
    rlwe_sum_hint(set, key, hint, &sum, seed);
    record(key, sizeof key);
    rlwe_sum_key(set, key, hint, &sum);
    record(key, sizeof key);

    require(ding_pass(set, x, z, seed, (uint32_t)is_special), "a polynomial is passed on");
    require(ding_finish(set, key, hint, x, seed, is_special), "the last one gives a key");
    record(key, sizeof key);
  }
}

// One split ring with binomial noise, and one with auxiliary primes and Gaussian noise.
void exercise(void) {
  exercise_set(rlwe_open(RLWE_G32));
  exercise_set(rlwe_open(RLWE_THESIS));
}
