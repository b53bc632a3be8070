#include "research/mac/mac.h"

void mac_compute(mac_kind kind, uint8_t *tag, const uint8_t key[MAC_KEY_BYTES],
                 const uint8_t *message, size_t length) {
  static const uint8_t zero_nonce[12] = {0};
  if (kind == MAC_POLY1305) {
    poly1305(tag, key, message, length);
  } else if (kind == MAC_GMAC) {
    gmac(tag, key, zero_nonce, message, length);
  } else if (kind == MAC_CMAC) {
    cmac(tag, key, message, length);
  } else {
    kmac256(tag, MAC_TAG_BYTES(MAC_KMAC256), key, message, length, NULL, 0);
  }
}
