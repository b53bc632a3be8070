#include "unchecked.h"

#include "research/mceliece/decoder.h"

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  const mceliece_etm_parameters *set = self->parameters;
  decoder work;
  bit_string error;
  decoder_locate(set->code, &work, &error, cipher_text, secret_key);
  etm_open(&set->transform, shared_secret, cipher_text, error.bytes,
           secret_key + self->lengths.secret_key - ETM_KEY_BYTES,
           secret_key + MCELIECE_REJECTION_AT(set->code->m, set->code->t), 0);
  secret_wipe(&work, sizeof work);
  secret_wipe(&error, sizeof error);
  return KEM_OK;
}

const kem *mceliece_unchecked(uint32_t size, mac_kind mac) {
  static kem kems[MCELIECE_SIZE_COUNT][MAC_COUNT];
  kems[size][mac] = mceliece_etm_kems[size][mac];
  kems[size][mac].decapsulate = decapsulate;
  return &kems[size][mac];
}
