// ChaCha20-Poly1305 of RFC 8439, section 2.8, in steps, so that a message of any length can pass
// through a small buffer. The associated data comes first, then the text. Either may come in
// pieces, of which all but the last must be a multiple of 16 bytes long.
#ifndef CONCLAVE_AEAD_H
#define CONCLAVE_AEAD_H

#include <stdbool.h>

#include "chacha/chacha20.h"
#include "poly1305/poly1305.h"

#define AEAD_TAG_BYTES POLY1305_TAG_BYTES

// Needs the alignment of a vector. The caller wipes it.
typedef struct {
  poly1305_state mac;
  chacha20 cipher;
  struct {
    uint64_t associated, text;
  } lengths;
} aead;

void aead_init(aead *self, const uint8_t key[CHACHA20_KEY_BYTES],
               const uint8_t nonce[CHACHA20_NONCE_BYTES]);

void aead_associate(aead *self, const uint8_t *bytes, size_t length);

// These work in place. What is decrypted must not be used before `aead_verify` accepts it.
void aead_encrypt(aead *self, uint8_t *bytes, size_t length);
void aead_decrypt(aead *self, uint8_t *bytes, size_t length);

// Either of these ends the message.
void aead_finish(aead *self, uint8_t tag[AEAD_TAG_BYTES]);
bool aead_verify(aead *self, const uint8_t tag[AEAD_TAG_BYTES]);

#endif
