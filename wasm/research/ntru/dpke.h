// The specification's deterministic public-key encryption. A plain text is r ‖ m, and a secret key
// is f ‖ 1/f in S/3 ‖ 1/h in S/q, each packed.
#ifndef CONCLAVE_NTRU_DPKE_H
#define CONCLAVE_NTRU_DPKE_H

#include "research/ntru/poly.h"

void ntru_dpke_keygen(const ntru_parameters *set, uint8_t *public_key, uint8_t *secret_key,
                      const uint8_t *bits);

// Samples a plain text from `bits`, and encrypts it.
void ntru_dpke_encrypt(const ntru_parameters *set, uint8_t *cipher_text, uint8_t *plain_text,
                       const uint8_t *public_key, const uint8_t *bits);

// Returns all ones if no plain text encrypts to this cipher text, else zero. The result is secret.
uint32_t ntru_dpke_decrypt(const ntru_parameters *set, uint8_t *plain_text,
                           const uint8_t *cipher_text, const uint8_t *secret_key);

#endif
