// BLISS, from "Lattice Signatures and Bimodal Gaussians" by Ducas, Durmus, Lepoint and
// Lyubashevsky. Only the decisions to keep or discard a candidate become public.
#ifndef CONCLAVE_BLISS_H
#define CONCLAVE_BLISS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BLISS_PUBLIC_KEY_BYTES 896
// f and g at three bits a coefficient, then the public key.
#define BLISS_SECRET_KEY_BYTES (384 + BLISS_PUBLIC_KEY_BYTES)
#define BLISS_I_SIGNATURE_BYTES 744
#define BLISS_IV_SIGNATURE_BYTES 856
#define BLISS_MAX_SIGNATURE_BYTES BLISS_IV_SIGNATURE_BYTES
// Of a key's seed, and of a signature's coins.
#define BLISS_SEED_BYTES 32

typedef enum { BLISS_I, BLISS_IV, BLISS_SETS } bliss_level;

typedef struct bliss_set bliss_set;

// Builds the set's tables at the first call, which must not race with another.
const bliss_set *bliss_load(bliss_level level);

size_t bliss_signature_bytes(const bliss_set *set);

void bliss_keygen(const bliss_set *set, uint8_t *public_key, uint8_t *secret_key,
                  const uint8_t seed[BLISS_SEED_BYTES]);

// Returns the number of tries that it took, or 0 if the key is malformed. The coins are hashed with
// the key and the message, so repeated coins do no harm.
uint32_t bliss_sign(const bliss_set *set, uint8_t *signature, const uint8_t *message, size_t length,
                    const uint8_t *secret_key, const uint8_t coins[BLISS_SEED_BYTES]);

bool bliss_verify(const bliss_set *set, const uint8_t *signature, const uint8_t *message,
                  size_t length, const uint8_t *public_key);

#endif
