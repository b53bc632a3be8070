#include "common/export.h"
#include "research/mceliece/mceliece.h"

EXPORT(const kem *, kem_mceliece)(uint32_t size, bool semi_systematic) {
  return &mceliece_kems[size][semi_systematic];
}

EXPORT(const kem *, kem_mceliece_etm)(uint32_t size, mac_kind mac) {
  return &mceliece_etm_kems[size][mac];
}

// Exported so that NIST's known answers can test the shipped bytes.
EXPORT(bool, kem_mceliece_try_encapsulate)
(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret, const uint8_t *public_key,
 const uint8_t *random) {
  return mceliece_try_encapsulate(self, cipher_text, shared_secret, public_key, random);
}
