// ML-KEM-EtM: K-PKE under the encrypt-then-MAC transform. Seeds and public keys are ML-KEM's, and
// the coins are m ‖ r. Nothing is re-encrypted, so a secret key is just ŝ ‖ H(public key) ‖ z.
//
// A secret key must decapsulate once only. Each answer tells whether a chosen encryption decrypts
// to a guess, and a few thousand answers give the key away.
#ifndef CONCLAVE_MLKEM_ETM_H
#define CONCLAVE_MLKEM_ETM_H

#include "kem/kem.h"
#include "research/mac/mac.h"

// The first index is k - 2.
extern const kem mlkem_etm_kems[3][MAC_COUNT];

#endif
