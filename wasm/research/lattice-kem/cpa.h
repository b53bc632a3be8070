// DXL, BCNS, LPR and NewHope. They are secure against eavesdroppers only: a secret key that
// decapsulates twice can leak.
//
//   public key   p = a·s + e, and the seed of `a` if the key has its own
//   secret key   s as n signed bytes, and a seed z
//   cipher text  u = a·r + e', and what the holder of s needs to get the key bits from u·s
#ifndef CONCLAVE_LATTICE_CPA_H
#define CONCLAVE_LATTICE_CPA_H

#include "kem/kem.h"
#include "research/lattice-kem/sets.h"

kem_lengths cpa_lengths(const lattice_set *set);

void cpa_keygen(const lattice_set *set, uint8_t *public_key, uint8_t *secret_key,
                const uint8_t *seed);

// These two return false, and write nothing, if an element that they read is not reduced.
// The cipher text stays secret until the caller declassifies it.
bool cpa_encapsulate(const lattice_set *set, uint8_t *cipher_text, uint8_t *shared_secret,
                     const uint8_t *public_key, const uint8_t *coins);
bool cpa_decapsulate(const lattice_set *set, uint8_t *shared_secret, const uint8_t *cipher_text,
                     const uint8_t *secret_key);

// The shared secret of a bad cipher text: a hash of z and of all `length` bytes.
void cpa_reject(const lattice_set *set, uint8_t *shared_secret, const uint8_t *cipher_text,
                size_t length, const uint8_t *secret_key);

kem cpa_kem(const lattice_set *set);

#endif
