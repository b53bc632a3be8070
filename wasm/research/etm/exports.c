#include "common/export.h"
#include "research/etm/mlkem_etm.h"
#include "research/etm/transform/etm.h"

EXPORT(const kem *, kem_mlkem_etm)(uint32_t k, mac_kind mac) { return &mlkem_etm_kems[k - 2][mac]; }

// The transform alone, for an encryption that JavaScript does.

EXPORT(uint32_t, transform_tag_length)(mac_kind mac) { return MAC_TAG_BYTES(mac); }

EXPORT(void, transform_seal)
(mac_kind mac, uint8_t *cipher_text, uint32_t encryption_length, uint8_t *shared_secret,
 const uint8_t *message, uint32_t message_length, const uint8_t *public_hash) {
  const etm_scheme scheme = {mac, message_length, encryption_length, false};
  etm_seal(&scheme, cipher_text, shared_secret, message, public_hash);
}

EXPORT(void, transform_open)
(mac_kind mac, const uint8_t *cipher_text, uint32_t encryption_length, uint8_t *shared_secret,
 const uint8_t *message, uint32_t message_length, const uint8_t *public_hash, const uint8_t *z,
 uint32_t failed) {
  const etm_scheme scheme = {mac, message_length, encryption_length, false};
  etm_open(&scheme, shared_secret, cipher_text, message, public_hash, z, failed);
}

// The MACs are exported so that their public vectors can test the shipped bytes.

EXPORT(void, mac_with_kind)
(mac_kind mac, uint8_t *tag, const uint8_t *key, const uint8_t *message, size_t length) {
  mac_compute(mac, tag, key, message, length);
}

EXPORT(void, mac_gmac)
(uint8_t *tag, const uint8_t *key, const uint8_t *nonce, const uint8_t *message, size_t length) {
  gmac(tag, key, nonce, message, length);
}

EXPORT(void, mac_kmac256)
(uint8_t *tag, size_t tag_length, const uint8_t *key, const uint8_t *message, size_t length,
 const uint8_t *custom, size_t custom_length) {
  kmac256(tag, tag_length, key, message, length, custom, custom_length);
}
