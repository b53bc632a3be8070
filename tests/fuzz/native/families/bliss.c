#include "fuzz.h"
#include "research/bliss/encoding.h"
#include "research/bliss/exports.c"

static void prepare(target *self) {
  uint8_t public_key[BLISS_PUBLIC_KEY_BYTES], secret_key[BLISS_SECRET_KEY_BYTES];
  bliss_keygen(self->scheme, public_key, secret_key, fuzz_coins);
  require(bliss_sign(self->scheme, self->valid[0], fuzz_coins, 1, secret_key, fuzz_coins),
          "an honest key signs");
}

static void check_encoding(const target *self, uint8_t *const parts[PARTS]) {
  bliss_signature decoded;
  if (!bliss_decode(self->scheme, &decoded, parts[0])) {
    require(!is_intact(self, parts, 0), "an honest signature decodes");
    return;
  }
  uint8_t *again = new_output(self->lengths[0]);
  require(bliss_encode(self->scheme, again, &decoded), "what was decoded fits");
  require(memcmp(again, parts[0], self->lengths[0]) == 0, "a signature has one encoding");
  free(again);
}

void list_targets(void) {
  for (bliss_level level = 0; level < BLISS_SETS; level++) {
    const bliss_set *set = bliss_load(level);
    add_signature(exported_signatures[level]);
    add_target(
        (target){set, {bliss_signature_bytes(set)}, .prepare = prepare, .check = check_encoding});
  }
}
