// The one-time authenticator of RFC 8439, section 2.5.
#ifndef CONCLAVE_POLY1305_H
#define CONCLAVE_POLY1305_H

#include <stddef.h>
#include <stdint.h>

#define POLY1305_KEY_BYTES 32
#define POLY1305_TAG_BYTES 16
#define POLY1305_LIMBS 5

// Numbers modulo p = 2^130 - 5 have five limbs of 26 bits, since WASM has no 128-bit product.
typedef struct {
  uint32_t sum[POLY1305_LIMBS], r[POLY1305_LIMBS], s[4];
} poly1305_state;

void poly1305_init(poly1305_state *self, const uint8_t key[POLY1305_KEY_BYTES]);

// Pads the bytes with zeros to a multiple of 16, as section 2.8 does.
void poly1305_absorb_padded(poly1305_state *self, const uint8_t *bytes, size_t length);

// The caller wipes the state.
void poly1305_finish(const poly1305_state *self, uint8_t tag[POLY1305_TAG_BYTES]);

void poly1305(uint8_t tag[POLY1305_TAG_BYTES], const uint8_t key[POLY1305_KEY_BYTES],
              const uint8_t *message, size_t length);

#endif
