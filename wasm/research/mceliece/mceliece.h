// Classic McEliece (round 4), and its encrypt-then-MAC form. Sizes are in the order of
// MCELIECE_SIZES. A public key is refused if its padding bits are set.
#ifndef CONCLAVE_MCELIECE_H
#define CONCLAVE_MCELIECE_H

#include "kem/kem.h"
#include "research/etm/transform/etm.h"
#include "research/mceliece/code.h"

// The second index is 1 for an "f" set.
extern const kem mceliece_kems[MCELIECE_SIZE_COUNT][2];

// Encapsulates with one try's raw random bytes in place of coins, as NIST's known answers need.
bool mceliece_try_encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *random);

typedef struct {
  const mceliece_code *code;
  etm_scheme transform;
} mceliece_etm_parameters;

// The secret key is Classic McEliece's followed by H(public key).
extern const kem mceliece_etm_kems[MCELIECE_SIZE_COUNT][MAC_COUNT];

#endif
