#include "research/bliss/bliss.h"

#include <stdlib.h>
#include <string.h>

#include "harness.h"

static void exercise_set(const bliss_set *set) {
  const size_t length = bliss_signature_bytes(set);
  uint8_t *public_key = allocate(BLISS_PUBLIC_KEY_BYTES),
          *secret_key = allocate(BLISS_SECRET_KEY_BYTES);
  uint8_t *signature = allocate(length), seed[BLISS_SEED_BYTES], message[50];
  fill_secret(seed, sizeof seed);
  bliss_keygen(set, public_key, secret_key, seed);
  record(secret_key, BLISS_SECRET_KEY_BYTES);

  fill_secret(seed, sizeof seed);
  fill_public(message, sizeof message);
  mark_secret(secret_key, BLISS_SECRET_KEY_BYTES);
  require(bliss_sign(set, signature, message, sizeof message, secret_key, seed) > 0, "it signs");
  record(signature, length);
  require(bliss_verify(set, signature, message, sizeof message, public_key), "it verifies");

  // The decoder must stay inside a signature that ends early, or late. Zeros over the padding alone
  // would change nothing, so the cuts start at the last byte of code.
  size_t last = length - 1;
  while (signature[last] == 0) {
    last--;
  }
  for (size_t kept = last; kept > 400; kept -= 8) {
    memset(signature + kept, 0, length - kept);
    require(!bliss_verify(set, signature, message, sizeof message, public_key), "zeros fail");
    fill_public(signature + kept, length - kept);
    require(!bliss_verify(set, signature, message, sizeof message, public_key), "noise fails");
  }
  secret_key[0] ^= 1;
  require(bliss_sign(set, signature, message, sizeof message, secret_key, seed) == 0,
          "a bad key fails");
  free(public_key);
  free(secret_key);
  free(signature);
}

void exercise(void) {
  exercise_set(bliss_load(BLISS_I));
  exercise_set(bliss_load(BLISS_IV));
}
