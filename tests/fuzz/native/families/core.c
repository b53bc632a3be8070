#include "aead_targets.h"
#include "fuzz.h"
#include "mldsa/mldsa.h"
#include "xwing/xwing.h"

static void make_secret_key(target *self) {
  const mldsa_set *set = self->scheme;
  self->kept = allocate(set->lengths.public_key);
  mldsa_keygen(set, self->kept, self->valid[0], fuzz_coins);
}

// K is the one part of a secret key that nothing else depends on.
static void check_secret_key(const target *self, uint8_t *const parts[PARTS]) {
  const mldsa_set *set = self->scheme;
  const size_t length = set->lengths.public_key, after_k = 2 * MLDSA_SEED_BYTES;
  const bool is_sound =
      memcmp(parts[0], self->valid[0], MLDSA_SEED_BYTES) == 0 &&
      memcmp(parts[0] + after_k, self->valid[0] + after_k, self->lengths[0] - after_k) == 0;
  uint8_t *public_key = new_output(length);
  require(mldsa_public_key(set, public_key, parts[0]) == is_sound, "just the sound keys pass");
  require(!is_sound || memcmp(public_key, self->kept, length) == 0, "it gives its public key");
  close_output(public_key, length, is_sound);
}

static void add_mldsa(const signature *scheme) {
  add_signature(scheme);
  add_target((target){scheme->parameters,
                      {scheme->lengths.secret_key},
                      .prepare = make_secret_key,
                      .check = check_secret_key});
}

void list_targets(void) {
  add_kem(&xwing, (target){.rows = {{3329, 768}}});
  add_aead();
  add_mldsa(&mldsa_44);
  add_mldsa(&mldsa_65);
  add_mldsa(&mldsa_87);
}
