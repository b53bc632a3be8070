// ChaCha20-Poly1305, for the program of the family that holds it.
#ifndef CONCLAVE_TEST_AEAD_H
#define CONCLAVE_TEST_AEAD_H

#include <stdlib.h>

#include "chacha/aead.h"
#include "common/secret.h"
#include "harness.h"

static void exercise_message(size_t length) {
  uint8_t key[CHACHA20_KEY_BYTES], nonce[CHACHA20_NONCE_BYTES], tag[AEAD_TAG_BYTES];
  uint8_t *plaintext = allocate(length), *text = allocate(length);
  fill_secret(key, sizeof key);
  fill_secret(plaintext, length);
  fill_public(nonce, sizeof nonce);
  memcpy(text, plaintext, length);

  aead state;
  aead_init(&state, key, nonce);
  aead_associate(&state, plaintext, length / 2);
  aead_encrypt(&state, text, length);
  aead_finish(&state, tag);
  record(text, length);
  record(tag, sizeof tag);

  // The other way, in two pieces.
  const size_t first = length / 48 * 16;
  aead_init(&state, key, nonce);
  aead_associate(&state, plaintext, length / 2);
  aead_decrypt(&state, text, first);
  aead_decrypt(&state, text + first, length - first);
  aead forged = state;
  require(aead_verify(&state, tag), "a tag verifies");
  require_equal(text, plaintext, length, "the text returns");
  tag[length % sizeof tag] ^= 1;
  require(!aead_verify(&forged, tag), "an altered tag fails");
  free(plaintext);
  free(text);
}

static void exercise_aead(void) {
  for (size_t length = 1; length < 2500; length += 1 + length / 8) {
    exercise_message(length);
  }
}

#endif
