// The secret is s1 = f and s2 = 2g + 1, and the public key is a = s2 / s1, sent as its transform.
#ifndef CONCLAVE_BLISS_KEYS_H
#define CONCLAVE_BLISS_KEYS_H

#include "research/bliss/poly.h"

#define BLISS_SPARSE_BYTES (BLISS_SECRET_KEY_BYTES - BLISS_PUBLIC_KEY_BYTES)

typedef struct {
  bliss_factor a, s[2];
} bliss_signing_key;

// Returns false if a value is not below q.
bool bliss_read_public_key(bliss_factor *a, const uint8_t *public_key);

// Returns false unless f and g have the set's weights and belong to the public key that follows
// them. The caller wipes the key either way.
bool bliss_read_secret_key(const bliss_set *set, bliss_signing_key *key, const uint8_t *secret_key);

#endif
