// What every signature scheme promises about keys and signatures from outside.
#include "fuzz.h"

enum { PUBLIC_KEY, SECRET_KEY, SIGNATURE };

static const uint8_t message[] = {0, 1, 'c', 'm'};

static void prepare(target *self) {
  const signature *scheme = self->scheme;
  uint8_t *const *valid = self->valid;
  require(scheme->keygen(scheme, valid[PUBLIC_KEY], valid[SECRET_KEY], fuzz_coins) &&
              scheme->sign(scheme, valid[SIGNATURE], message, sizeof message, valid[SECRET_KEY],
                           fuzz_coins),
          "an honest key signs");
}

static void check(const target *self, uint8_t *const parts[PARTS]) {
  const signature *scheme = self->scheme;
  const bool is_accepted =
      scheme->verify(scheme, parts[SIGNATURE], message, sizeof message, parts[PUBLIC_KEY]);
  if (is_intact(self, parts, PUBLIC_KEY)) {
    require(is_accepted == is_intact(self, parts, SIGNATURE),
            "only the signature that was made verifies");
  } else {
    require(!is_accepted || (self->is_malleable && is_intact(self, parts, SIGNATURE)),
            "a signature verifies only under its key");
  }
  if (!is_intact(self, parts, SECRET_KEY)) {
    uint8_t *output = new_output(scheme->lengths.signature);
    close_output(
        output, scheme->lengths.signature,
        scheme->sign(scheme, output, message, sizeof message, parts[SECRET_KEY], fuzz_coins));
  }
}

void add_signature_with(const signature *scheme, target claims) {
  const signature_lengths *lengths = &scheme->lengths;
  add_target((target){scheme,
                      {lengths->public_key, lengths->secret_key, lengths->signature},
                      .is_malleable = claims.is_malleable,
                      .prepare = prepare,
                      .check = check});
}

void add_signature(const signature *scheme) { add_signature_with(scheme, (target){0}); }
