// ring_unpack, in any ring.
#include "fuzz.h"
#include "research/ring/pack.h"

target with_rows_of(const ring *r, target claims) {
  for (size_t k = 0; k < (r->is_split ? r->prime_count : 1); k++) {
    claims.rows[k] = (packed_row){r->is_split ? r->primes[k].p : r->q, r->n};
  }
  return claims;
}

static void prepare(target *self) {
  const ring *r = self->scheme;
  static ring_integers integers;
  static ring_element element;
  fill_public(&integers, sizeof integers);
  for (size_t i = 0; i < r->n; i++) {
    integers.at[i] %= (int64_t)r->q;
  }
  ring_element_from(r, &element, &integers);
  ring_pack(r, self->valid[0], &element);
}

static void check(const target *self, uint8_t *const parts[PARTS]) {
  ring_element element;
  const bool is_accepted = ring_unpack(self->scheme, &element, parts[0]);
  require(is_accepted == is_in_range(self, parts[0]), "just the reduced elements unpack");
  if (is_accepted) {
    uint8_t *again = new_output(self->lengths[0]);
    ring_pack(self->scheme, again, &element);
    require(memcmp(again, parts[0], self->lengths[0]) == 0, "an element has one encoding");
    free(again);
  }
}

void add_ring(const ring *r) {
  add_target(
      with_rows_of(r, (target){r, {ring_packed_bytes(r)}, .prepare = prepare, .check = check}));
}
