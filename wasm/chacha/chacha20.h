// The stream cipher of RFC 8439, section 2.4.
#ifndef CONCLAVE_CHACHA20_H
#define CONCLAVE_CHACHA20_H

#include "vector/rows.h"

#define CHACHA20_KEY_BYTES 32
#define CHACHA20_NONCE_BYTES 12
#define CHACHA20_BLOCK_BYTES 64

typedef struct {
  uint32_t input[16];
  // A block for each lane is made at once.
  uint8_t stream[ROW32_LANES * CHACHA20_BLOCK_BYTES];
  size_t used;
} chacha20;

// Starts at block 0. The stream repeats after 2^38 bytes.
void chacha20_init(chacha20 *self, const uint8_t key[CHACHA20_KEY_BYTES],
                   const uint8_t nonce[CHACHA20_NONCE_BYTES]);

// Adds the next bytes of the stream, in place.
void chacha20_apply(chacha20 *self, uint8_t *bytes, size_t length);

#endif
