// Four MACs with 256-bit keys. None has a branch or an address that depends on key or message.
#ifndef CONCLAVE_MAC_H
#define CONCLAVE_MAC_H

#include <stddef.h>
#include <stdint.h>

#include "poly1305/poly1305.h"

// src/research/macs.ts lists them in this order.
typedef enum { MAC_POLY1305, MAC_GMAC, MAC_CMAC, MAC_KMAC256, MAC_COUNT } mac_kind;

#define FOR_EACH_MAC(EACH, ...)                                                                    \
  EACH(MAC_POLY1305, __VA_ARGS__), EACH(MAC_GMAC, __VA_ARGS__), EACH(MAC_CMAC, __VA_ARGS__),       \
      EACH(MAC_KMAC256, __VA_ARGS__)

#define MAC_KEY_BYTES 32
#define MAC_MAX_TAG_BYTES 32

// KMAC256's is long enough to resist collisions, which the others cannot at any length.
#define MAC_TAG_BYTES(kind) ((kind) == MAC_KMAC256 ? 32u : 16u)

// For a key that is used once: GMAC's nonce is zero. KMAC256 has no customisation string.
void mac_compute(mac_kind kind, uint8_t *tag, const uint8_t key[MAC_KEY_BYTES],
                 const uint8_t *message, size_t length);

// SP 800-38D, over AES-256.
void gmac(uint8_t tag[16], const uint8_t key[MAC_KEY_BYTES], const uint8_t nonce[12],
          const uint8_t *message, size_t length);

// SP 800-38B, over AES-256.
void cmac(uint8_t tag[16], const uint8_t key[MAC_KEY_BYTES], const uint8_t *message, size_t length);

// SP 800-185, section 4.
void kmac256(uint8_t *tag, size_t tag_length, const uint8_t key[MAC_KEY_BYTES],
             const uint8_t *message, size_t length, const uint8_t *custom, size_t custom_length);

#endif
