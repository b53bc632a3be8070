#include "parts.h"

#include <string.h>

#include "keccak/sha3.h"

static void absorb_length(sponge *state, size_t length) {
  const uint8_t big_endian[] = {length >> 24, length >> 16, length >> 8, length};
  sponge_absorb(state, big_endian, sizeof big_endian);
}

static void absorb_span(sponge *state, span input) {
  absorb_length(state, input.length);
  sponge_absorb(state, input.at, input.length);
}

void hash_spans(uint8_t *output, size_t length, const char *label, const span *inputs,
                size_t count) {
  sponge state;
  sponge_init(&state, SHAKE256_RATE);
  absorb_span(&state, (span){(const uint8_t *)label, strlen(label)});
  for (size_t i = 0; i < count; i++) {
    absorb_span(&state, inputs[i]);
  }
  absorb_length(&state, length);
  sponge_finish(&state, SHAKE_SUFFIX);
  sponge_squeeze(&state, output, length);
}

random_bytes draw(uint32_t turn, uint8_t purpose) {
  random_bytes bytes = {{purpose}};
  memcpy(bytes.at + 1, &turn, sizeof turn);
  return bytes;
}

void prepare_keys(const kem *scheme, held_keys *keys) {
  static held_keys plain;
  if (scheme->prepare_public) {
    plain = *keys;
    scheme->prepare_public(scheme, keys->public_key, plain.public_key);
    scheme->prepare_secret(scheme, keys->secret_key, plain.secret_key);
  }
}

void held_keygen(const kem *scheme, uint8_t *public_key, uint8_t *held_secret,
                 const uint8_t *seed) {
  if (scheme->keygen_prepared) {
    scheme->keygen_prepared(scheme, public_key, held_secret, seed);
  } else {
    scheme->keygen(scheme, public_key, held_secret, seed);
  }
}

void held_encapsulate(const kem *scheme, uint8_t *cipher_text, uint8_t *secret,
                      const uint8_t *held_public, const uint8_t *coins) {
  if (scheme->encapsulate_prepared) {
    scheme->encapsulate_prepared(scheme, cipher_text, secret, held_public, coins);
  } else {
    scheme->encapsulate(scheme, cipher_text, secret, held_public, coins);
  }
}

void held_decapsulate(const kem *scheme, uint8_t *secret, const uint8_t *cipher_text,
                      const uint8_t *held_secret) {
  if (scheme->decapsulate_prepared) {
    scheme->decapsulate_prepared(scheme, secret, cipher_text, held_secret);
  } else {
    scheme->decapsulate(scheme, secret, cipher_text, held_secret);
  }
}
