#include "research/zzdsd/zzdsd.h"

#include "common/secret.h"
#include "harness.h"
#include "research/ring/search.h"

typedef struct {
  uint8_t secret_key[ZZDSD_SEED_BYTES], coins[ZZDSD_SEED_BYTES], key[ZZDSD_SEED_BYTES];
  uint8_t public_key[ZZDSD_MAX_MESSAGE_BYTES], message[ZZDSD_MAX_MESSAGE_BYTES];
} member;

static void exercise_set(const zzdsd_set *set, zzdsd_constant constant) {
  static member members[2];
  static zzdsd_state state;
  member *i = &members[0], *j = &members[1];
  uint8_t context[ZZDSD_SEED_BYTES];
  fill_public(context, sizeof context);
  memset(members, 0, sizeof members);
  for (member *m = i; m <= j; m++) {
    fill_secret(m->secret_key, sizeof m->secret_key);
    fill_secret(m->coins, sizeof m->coins);
    zzdsd_public_key(set, m->public_key, m->secret_key);
  }
  const zzdsd_party first = {i->secret_key, j->public_key, context, i->coins, constant};
  const zzdsd_party second = {j->secret_key, i->public_key, context, j->coins, constant};
  if (set->is_one_pass) {
    require(zzdsd_send(set, i->message, i->key, &first), "a message is sent");
    require(zzdsd_receive(set, j->key, &second, i->message), "it is received");
  } else {
    require(zzdsd_initiate(set, i->message, &state, &first), "a request is sent");
    require(zzdsd_respond(set, j->message, j->key, &second, i->message), "it is answered");
    require(zzdsd_finish(set, i->key, &state, j->public_key, j->message), "the reply is taken");
    static const zzdsd_state wiped;
    require_equal(&state, &wiped, sizeof state, "the state is wiped");
  }
  require_equal(i->key, j->key, sizeof i->key, "both sides agree");
  record(members, sizeof members);
}

// No search can find a challenge without an inverse modulo a wide prime, so this makes polynomials
// with a known factor. The last n/2 roots and their negatives are those of x^n + 1.
static void check_invertibility(const wide_prime *prime) {
  static ring_integers f;
  for (uint32_t k = prime->n / 2; k < prime->n; k += prime->n / 4 - 1) {
    for (int sign = -1; sign <= 1; sign += 2) {
      for (int64_t offset = 0; offset <= 1; offset++) {
        // (x ± root + offset)·(1 + x² + x⁴ + ...)
        for (uint32_t at = 0; at < prime->n; at++) {
          f.at[at] = at % 2 ? 1 : sign * (int64_t)prime->roots[k].value + offset;
        }
        mark_secret(&f, sizeof f);
        const uint32_t verdict = is_invertible(prime, &f), expected = (uint32_t)offset;
        require_equal(&verdict, &expected, sizeof verdict, "only a root spoils an inverse");
      }
    }
  }
}

// Modulo 12289, one challenge in 25 has no inverse. No keys agree with so small a modulus.
static void check_sender_retries(void) {
  static zzdsd_set set;
  static member m;
  set = *zzdsd_open(ZZDSD_ONE_PASS_81);
  ring_init(&set.ring, &(ring_parameters){512, 12289, {12289}});
  memset(&set.a, 0, sizeof set.a);
  const zzdsd_party party = {m.secret_key, m.public_key, m.secret_key, m.coins, ZZDSD_PAPER};
  uint32_t refusals = 0;
  for (m.coins[0] = 0; m.coins[0] < 100; m.coins[0]++) {
    zzdsd_send(&set, m.message, m.key, &party);
    require(zzdsd_receive(&set, m.key, &party, m.message), "a sent challenge has an inverse");
    memset(m.message, 0, 4); // other coefficients in range, and so another challenge
    refusals += !zzdsd_receive(&set, m.key, &party, m.message);
  }
  require(refusals > 0, "a challenge without an inverse is refused");
}

// Random draws never tie with an entry beyond their first bytes, so these are each entry, give or
// take one in each byte.
static void check_search(const gaussian_table *table) {
  static table_search search;
  search_init(&search, table);
  for (uint32_t k = 0; k < table->count; k++) {
    uint64_t words[2 * SEARCH_BATCH];
    uint32_t counts[SEARCH_BATCH];
    for (uint32_t i = 0; i < SEARCH_BATCH; i++) {
      const uint64_t step = (uint64_t)((int)(i / 16 % 3) - 1) << 8 * (i % 8);
      words[i] = table->entries[k].low + (i % 16 < 8 ? step : i / 48);
      words[SEARCH_BATCH + i] = table->entries[k].high + (i % 16 < 8 ? 0 : step);
    }
    search_count_above(counts, &search, words);
    for (uint32_t i = 0; i < SEARCH_BATCH; i++) {
      const uint64_t low = words[i] & INT64_MAX, high = words[SEARCH_BATCH + i] & INT64_MAX;
      uint32_t above = 0;
      for (uint32_t e = 0; e < table->count; e++) {
        above += high == table->entries[e].high ? low < table->entries[e].low
                                                : high < table->entries[e].high;
      }
      require(counts[i] == above, "a search counts the entries above its draw");
    }
  }
}

void exercise(void) {
  exercise_set(zzdsd_open(ZZDSD_100), ZZDSD_PAPER);
  exercise_set(zzdsd_open(ZZDSD_ONE_PASS_81), ZZDSD_PAPER);
  check_invertibility(&zzdsd_open(ZZDSD_100)->wide_q);
  // The rest runs the same code with other numbers, or handles no secret.
  if (is_under_valgrind()) {
    return;
  }
  exercise_set(zzdsd_open(ZZDSD_210), ZZDSD_SOUND);
  exercise_set(zzdsd_open(ZZDSD_ONE_PASS_160), ZZDSD_SOUND);
  check_invertibility(&zzdsd_open(ZZDSD_210)->wide_q);
  check_sender_retries();
  const zzdsd_set *longest = zzdsd_open(ZZDSD_ONE_PASS_81);
  check_search(&longest->wide.top);
  check_search(&longest->wide.step);
  check_search(&longest->secret.top);
}
