#include <stdlib.h>

#include "aead.h"
#include "harness.h"
#include "mldsa/mldsa.h"
#include "xwing/xwing.h"

static void exercise_mldsa(const signature *scheme) {
  // Enough signatures that each kind of refusal is likely to occur.
  for (int round = 0; round < 4; round++) {
    exercise_signature(scheme);
  }
  const signature_lengths *lengths = &scheme->lengths;
  uint8_t seed[MLDSA_SEED_BYTES], *secret_key = allocate(lengths->secret_key);
  uint8_t *public_key = allocate(lengths->public_key), *derived = allocate(lengths->public_key);
  fill_secret(seed, sizeof seed);
  scheme->keygen(scheme, public_key, secret_key, seed);
  mark_secret(secret_key, lengths->secret_key);
  require(mldsa_public_key(scheme->parameters, derived, secret_key), "an honest key is sound");
  require_equal(derived, public_key, lengths->public_key, "it gives its public key");
  free(secret_key);
  free(public_key);
  free(derived);
}

// mlkem.c runs ML-KEM.
void exercise(void) {
  exercise_kem(&xwing);
  exercise_aead();
  exercise_mldsa(&mldsa_44);
  exercise_mldsa(&mldsa_65);
  exercise_mldsa(&mldsa_87);
}
