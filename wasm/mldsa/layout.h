// The lengths of keys and signatures (FIPS 204, section 7.2):
//   a public key is ρ ‖ t1,
//   a secret key is ρ ‖ K ‖ tr ‖ s1 ‖ s2 ‖ t0,
//   a signature is c̃ ‖ z ‖ the positions of the hints ‖ where each row's positions end.
#ifndef CONCLAVE_MLDSA_LAYOUT_H
#define CONCLAVE_MLDSA_LAYOUT_H

#include "mldsa/mldsa.h"

#define T1_BITS 10
#define T0_TOP (1 << (MLDSA_D - 1))

#define SECRET_KEY_K MLDSA_SEED_BYTES
#define SECRET_KEY_TR (2 * MLDSA_SEED_BYTES)
#define SECRET_KEY_VECTORS (SECRET_KEY_TR + MLDSA_DIGEST_BYTES)

#define MAX_COMMITMENT_BYTES 64
#define MAX_Z_BITS 20
#define MAX_W1_BYTES (MLDSA_MAX_K * DSA_POLY_BYTES(4))

#define PUBLIC_KEY_BYTES(k) (MLDSA_SEED_BYTES + (k) * DSA_POLY_BYTES(T1_BITS))
#define SECRET_KEY_BYTES(k, l, eta_bits)                                                           \
  (SECRET_KEY_VECTORS + ((k) + (l)) * DSA_POLY_BYTES(eta_bits) + (k) * DSA_POLY_BYTES(MLDSA_D))
#define SIGNATURE_BYTES(k, l, commitment_bytes, z_bits, omega)                                     \
  ((commitment_bytes) + (l) * DSA_POLY_BYTES(z_bits) + (omega) + (k))

// What the commitment hashes.
typedef struct {
  uint8_t mu[MLDSA_DIGEST_BYTES];
  uint8_t w1[MAX_W1_BYTES];
} commitment_input;

static inline uint32_t commitment_input_bytes(const mldsa_set *set) {
  return (uint32_t)(MLDSA_DIGEST_BYTES + set->k * DSA_POLY_BYTES(set->w1_bits));
}

// SHAKE of input ‖ number, with the number in two bytes, low one first.
static inline hash_job numbered_job(uint8_t rate, void *output, uint32_t wanted,
                                    const uint8_t *input, uint32_t length, uint32_t number) {
  return hash_job_of(rate, SHAKE_SUFFIX << 16 | number, output, wanted, input, length);
}

#endif
