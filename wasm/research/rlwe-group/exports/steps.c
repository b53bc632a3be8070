// rlwe-group/steps.h, for JavaScript.
#include "research/rlwe-group/steps.h"

#include "common/export.h"
#include "research/ring/pack.h"

EXPORT(const rlwe_set *, set_open)(rlwe_set_id id) { return rlwe_open(id); }

EXPORT(size_t, set_polynomial_bytes)(const rlwe_set *set) { return ring_packed_bytes(&set->ring); }

EXPORT(size_t, set_hint_bytes)(const rlwe_set *set) { return set->ring.n / 8; }

EXPORT(bool, set_accepts)(const rlwe_set *set, const uint8_t *polynomial) {
  ring_element element;
  return ring_unpack(&set->ring, &element, polynomial);
}

EXPORT(void, step_share)(const rlwe_set *set, uint8_t *z, const uint8_t *seed) {
  rlwe_share(set, z, seed);
}

EXPORT(bool, step_difference)
(const rlwe_set *set, uint8_t *x, const uint8_t *left, const uint8_t *right, const uint8_t *seed,
 bool is_first) {
  return rlwe_difference(set, x, left, right, seed, is_first);
}

EXPORT(size_t, sum_bytes)(void) { return sizeof(rlwe_sum); }

EXPORT(bool, sum_start)
(const rlwe_set *set, rlwe_sum *sum, const uint8_t *left, const uint8_t *seed, bool is_choi,
 bool is_last) {
  return rlwe_sum_start(set, sum, left, seed, is_choi, is_last);
}

EXPORT(bool, sum_add)(const rlwe_set *set, rlwe_sum *sum, const uint8_t *x) {
  return rlwe_sum_add(set, sum, x);
}

EXPORT(void, sum_hint)
(const rlwe_set *set, uint8_t *key, uint8_t *hint, const rlwe_sum *sum, const uint8_t *seed) {
  rlwe_sum_hint(set, key, hint, sum, seed);
}

EXPORT(void, sum_key)(const rlwe_set *set, uint8_t *key, const uint8_t *hint, const rlwe_sum *sum) {
  rlwe_sum_key(set, key, hint, sum);
}

EXPORT(bool, step_pass)
(const rlwe_set *set, uint8_t *sent, const uint8_t *received, const uint8_t *seed, uint32_t round) {
  return ding_pass(set, sent, received, seed, round);
}

EXPORT(bool, step_finish)
(const rlwe_set *set, uint8_t *key, uint8_t *hint, const uint8_t *received, const uint8_t *seed,
 bool is_first) {
  return ding_finish(set, key, hint, received, seed, is_first);
}
