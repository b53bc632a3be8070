#include "research/zzdsd/zzdsd.h"
#include "fuzz.h"

#define KEY_BYTES ZZDSD_SEED_BYTES

// Both parties have the same key pair. A set of one pass has no request.
enum { LAST_MESSAGE, PUBLIC_KEY, REQUEST };

typedef struct {
  uint8_t key[KEY_BYTES];
  zzdsd_state state;
} exchange;

static zzdsd_party party_facing(const uint8_t *public_key) {
  return (zzdsd_party){fuzz_coins, public_key, fuzz_coins, fuzz_coins, ZZDSD_PAPER};
}

static bool send_last(const zzdsd_set *set, uint8_t *message, uint8_t *key,
                      uint8_t *const parts[PARTS]) {
  const zzdsd_party party = party_facing(parts[PUBLIC_KEY]);
  return set->is_one_pass ? zzdsd_send(set, message, key, &party)
                          : zzdsd_respond(set, message, key, &party, parts[REQUEST]);
}

static void prepare(target *self) {
  const zzdsd_set *set = self->scheme;
  exchange *honest = self->kept = allocate(sizeof *honest);
  const zzdsd_party party = party_facing(self->valid[PUBLIC_KEY]);
  zzdsd_public_key(set, self->valid[PUBLIC_KEY], fuzz_coins);
  if (!set->is_one_pass) {
    zzdsd_initiate(set, self->valid[REQUEST], &honest->state, &party);
  }
  require(send_last(set, self->valid[LAST_MESSAGE], honest->key, self->valid), "a party sends");
}

static void check_sending(const target *self, uint8_t *const parts[PARTS]) {
  const zzdsd_set *set = self->scheme;
  uint8_t *message = new_output(self->lengths[LAST_MESSAGE]), *key = new_output(KEY_BYTES);
  const bool is_sent = send_last(set, message, key, parts);
  require(!is_sent || (is_in_range(self, parts[PUBLIC_KEY]) && is_in_range(self, message) &&
                       (set->is_one_pass || is_in_range(self, parts[REQUEST]))),
          "a sender takes and gives only reduced polynomials");
  close_output(message, self->lengths[LAST_MESSAGE], is_sent);
  close_output(key, KEY_BYTES, is_sent);
}

static void check_receiving(const target *self, uint8_t *const parts[PARTS]) {
  const zzdsd_set *set = self->scheme;
  exchange honest = *(const exchange *)self->kept;
  const uint8_t *message = parts[LAST_MESSAGE], *public_key = parts[PUBLIC_KEY];
  const zzdsd_party party = party_facing(public_key);
  uint8_t *key = new_output(KEY_BYTES);
  const bool is_taken = set->is_one_pass
                            ? zzdsd_receive(set, key, &party, message)
                            : zzdsd_finish(set, key, &honest.state, public_key, message);
  require(!is_taken || (is_in_range(self, public_key) && is_in_range(self, message)),
          "a receiver takes only reduced polynomials");
  // Binding the public key is the context's job, and the context here is fixed.
  if (is_intact(self, parts, PUBLIC_KEY)) {
    require((is_taken && memcmp(key, honest.key, KEY_BYTES) == 0) ==
                is_intact(self, parts, LAST_MESSAGE),
            "only the message that was sent gives its key");
  }
  close_output(key, KEY_BYTES, is_taken);
}

static void check(const target *self, uint8_t *const parts[PARTS]) {
  if (!is_intact(self, parts, PUBLIC_KEY) || (parts[REQUEST] && !is_intact(self, parts, REQUEST))) {
    check_sending(self, parts);
  }
  check_receiving(self, parts);
}

void list_targets(void) {
  for (zzdsd_set_id id = 0; id < ZZDSD_SET_COUNT; id++) {
    const zzdsd_set *set = zzdsd_open(id);
    const size_t polynomial = zzdsd_polynomial_bytes(set);
    const target parties = {
        set,
        {zzdsd_last_message_bytes(set), polynomial, set->is_one_pass ? 0 : polynomial},
        .prepare = prepare,
        .check = check};
    add_ring(&set->ring);
    add_target(with_rows_of(&set->ring, parties));
  }
}
