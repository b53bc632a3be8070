// ML-DSA (FIPS 204, section 6). Signing and verifying take a prepared key and the message's
// representative mu = H(tr ‖ M'), so that the caller can hash a message of any length in pieces.
#ifndef CONCLAVE_MLDSA_H
#define CONCLAVE_MLDSA_H

#include "mldsa/poly.h"
#include "sign/signature.h"

#define MLDSA_SEED_BYTES 32
// Of tr and mu, and of the seeds of the secret vectors and the masks.
#define MLDSA_DIGEST_BYTES 64
#define MLDSA_MAX_K 8
#define MLDSA_MAX_L 7

// src/sign/ml-dsa.ts reads the fields up to `k` in this order. The rest is FIPS 204's Table 1.
typedef struct {
  signature_lengths lengths;
  uint32_t prepared_public_bytes, prepared_secret_bytes;
  int k, l, eta, tau, omega;
  int commitment_bytes; // lambda / 4
  int32_t gamma1, gamma2;
  int32_t parts; // (q - 1) / (2·gamma2)
  int eta_bits, z_bits, w1_bits;
} mldsa_set;

// A prepared key. It is flat, and has the length that its set gives.
typedef struct {
  uint8_t tr[MLDSA_DIGEST_BYTES];
  uint8_t signing_seed[MLDSA_SEED_BYTES]; // K, or zeros in a public key
  // In the NTT domain: k rows of Â, each followed by its part of -t1·2^d in a public key and of t0
  // in a secret one. A secret key goes on with s2 and then s1, two polynomials to a pair: their
  // products with a challenge are within 196, so one transform can carry two.
  dsa_poly polys[];
} mldsa_key;

#define MLDSA_PUBLIC_POLYS(k, l) ((k) * ((l) + 1))
#define MLDSA_SECRET_POLYS(k, l) (MLDSA_PUBLIC_POLYS(k, l) + ((k) + (l) + 1) / 2)
#define MLDSA_KEY_BYTES(polys) (sizeof(mldsa_key) + (polys) * sizeof(dsa_poly))

// sets.c

extern const mldsa_set mldsa_set_44, mldsa_set_65, mldsa_set_87;
// The same in the shape of sign/signature.h, for callers in C.
extern const signature mldsa_44, mldsa_65, mldsa_87;

// keys.c. A function that returns false has found the secret key malformed, and leaves zeros.

// Algorithm 6.
void mldsa_keygen(const mldsa_set *set, uint8_t *public_key, uint8_t *secret_key,
                  const uint8_t seed[MLDSA_SEED_BYTES]);

// Also checks that t0 and tr belong to the rest of the secret key.
bool mldsa_public_key(const mldsa_set *set, uint8_t *public_key, const uint8_t *secret_key);

void mldsa_prepare_public(const mldsa_set *set, mldsa_key *key, const uint8_t *public_key);

// Checks the range of s1 and s2.
bool mldsa_prepare_secret(const mldsa_set *set, mldsa_key *key, const uint8_t *secret_key);

// sign.c

// Algorithm 7. False, with zeros for a signature, if a damaged t0 keeps it from finding one.
bool mldsa_sign(const mldsa_set *set, uint8_t *output, const uint8_t mu[MLDSA_DIGEST_BYTES],
                const mldsa_key *key, const uint8_t coins[MLDSA_SEED_BYTES]);

// verify.c

// Algorithm 8.
bool mldsa_verify(const mldsa_set *set, const uint8_t *claimed,
                  const uint8_t mu[MLDSA_DIGEST_BYTES], const mldsa_key *key);

#endif
