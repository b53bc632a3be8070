// HQC as submitted on 2023-04-30, from PQClean, with a multiplier of our own. The seed is the
// secret seed ‖ σ ‖ the public seed, and the coins are m ‖ salt. PQClean leaves secrets on the
// stack, which the caller wipes.
#ifndef CONCLAVE_HQC_H
#define CONCLAVE_HQC_H

#include "kem/kem.h"

extern const kem hqc_128;
extern const kem hqc_192;
extern const kem hqc_256;

// The part of a set's `kem` that is PQClean's.
typedef struct {
  int (*keygen)(uint8_t *public_key, uint8_t *secret_key);
  int (*encapsulate)(uint8_t *cipher_text, uint8_t *shared_secret, const uint8_t *public_key);
  int (*decapsulate)(uint8_t *shared_secret, const uint8_t *cipher_text, const uint8_t *secret_key);
} hqc_parameters;

void hqc_keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed);
kem_status hqc_encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                           const uint8_t *public_key, const uint8_t *coins);
kem_status hqc_decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                           const uint8_t *secret_key);

#endif
