// ML-KEM's hash functions (FIPS 203, section 4.1) as jobs for a hash queue.
#ifndef CONCLAVE_MLKEM_HASHES_H
#define CONCLAVE_MLKEM_HASHES_H

#include "keccak/queue.h"
#include "mlkem/pke.h"

// H(public_key), 32 bytes.
hash_job mlkem_hash_h(uint8_t *digest, const uint8_t *public_key, uint32_t length);

// G(seed ‖ tail), 64 bytes.
hash_job mlkem_hash_g(uint8_t *digest, const uint8_t *seed, const uint8_t *tail, uint32_t length);

// J(z ‖ cipher_text), 32 bytes.
hash_job mlkem_hash_j(uint8_t *digest, const uint8_t *z, const uint8_t *cipher_text,
                      uint32_t length);

// Samples Â, transposed, into the first rows of an expanded key.
void mlkem_queue_matrix(hash_queue *queue, poly *key, const uint8_t *rho, int k);

// The same for each Â[i, j] with first <= k·i + j < end.
void mlkem_queue_entries(hash_queue *queue, poly *key, const uint8_t *rho, int k, int first,
                         int end);

// PRF_eta(seed, N) for `count` values of N from `first`.
void mlkem_queue_noise(hash_queue *queue, pke_noise *noise, const uint8_t *seed, int eta, int first,
                       int count);

#endif
