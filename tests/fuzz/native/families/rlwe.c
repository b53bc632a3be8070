#include "fuzz.h"
#include "research/ring/pack.h"
#include "research/rlwe-group/steps.h"

enum { POLYNOMIAL, HINT };

static void prepare(target *self) {
  rlwe_share(self->scheme, self->valid[POLYNOMIAL], fuzz_coins);
  fill_public(self->valid[HINT], self->lengths[HINT]);
}

static void check_passed_on(const target *self, uint8_t *sent, bool is_accepted, bool is_valid) {
  require(is_accepted == is_valid, "a step takes just the reduced polynomials");
  require(!is_accepted || is_in_range(self, sent), "what a step sends is reduced");
  close_output(sent, self->lengths[POLYNOMIAL], is_accepted);
}

static void check(const target *self, uint8_t *const parts[PARTS]) {
  const rlwe_set *set = self->scheme;
  const uint8_t *given = parts[POLYNOMIAL], *honest = self->valid[POLYNOMIAL];
  const size_t key_length = self->lengths[HINT];
  const bool is_valid = is_in_range(self, given), side = parts[HINT][key_length - 1] & 1;

  uint8_t *sent = new_output(self->lengths[POLYNOMIAL]);
  const uint8_t *left = side ? given : honest, *right = side ? honest : given;
  check_passed_on(self, sent, rlwe_difference(set, sent, left, right, fuzz_coins, false), is_valid);
  sent = new_output(self->lengths[POLYNOMIAL]);
  check_passed_on(self, sent, ding_pass(set, sent, given, fuzz_coins, 1), is_valid);

  uint8_t *key = new_output(key_length);
  require(ding_finish(set, key, parts[HINT], given, fuzz_coins, false) == is_valid,
          "just a reduced polynomial gives a key");
  close_output(key, key_length, is_valid);

  static rlwe_sum sum;
  require(rlwe_sum_start(set, &sum, given, fuzz_coins, side, true) == is_valid &&
              rlwe_sum_add(set, &sum, given) == is_valid,
          "a sum takes just the reduced polynomials");
  if (is_valid) {
    uint8_t *hint = new_output(key_length), *again = new_output(key_length);
    key = new_output(key_length);
    rlwe_sum_hint(set, key, hint, &sum, fuzz_coins);
    rlwe_sum_key(set, again, hint, &sum);
    require_equal(key, again, key_length, "any sum agrees with its own hint");
    rlwe_sum_key(set, again, parts[HINT], &sum);
    close_output(again, key_length, true);
    free(hint);
    free(key);
  }
}

void list_targets(void) {
  for (rlwe_set_id id = 0; id < RLWE_SET_COUNT; id++) {
    const rlwe_set *set = rlwe_open(id);
    const ring *r = &set->ring;
    add_ring(r);
    add_target(with_rows_of(
        r, (target){set, {ring_packed_bytes(r), r->n / 8}, .prepare = prepare, .check = check}));
  }
}
