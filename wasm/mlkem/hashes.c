#include "mlkem/hashes.h"

_Static_assert(HASH_HEAD_BYTES == MLKEM_SEED_BYTES, "every input starts with a seed");

static hash_job job(uint8_t rate, uint32_t suffix, void *output, uint32_t wanted,
                    const uint8_t *head, const uint8_t *tail, uint32_t tail_length) {
  return (hash_job){.head = head,
                    .tail = tail,
                    .tail_length = tail_length,
                    .output = output,
                    .wanted = wanted,
                    .rate = rate,
                    .suffix = suffix};
}

hash_job mlkem_hash_h(uint8_t *digest, const uint8_t *public_key, uint32_t length) {
  return hash_job_of(SHA3_256_RATE, SHA3_SUFFIX, digest, 32, public_key, length);
}

hash_job mlkem_hash_g(uint8_t *digest, const uint8_t *seed, const uint8_t *tail, uint32_t length) {
  return job(SHA3_512_RATE, SHA3_SUFFIX, digest, 64, seed, tail, length);
}

hash_job mlkem_hash_j(uint8_t *digest, const uint8_t *z, const uint8_t *cipher_text,
                      uint32_t length) {
  return job(SHAKE256_RATE, SHAKE_SUFFIX, digest, 32, z, cipher_text, length);
}

// Â[i, j] comes from ρ ‖ j ‖ i, and its place in the transpose is k·j + i.
OUT_OF_LINE void mlkem_queue_entries(hash_queue *queue, poly *key, const uint8_t *rho, int k,
                                     int first, int end) {
  for (int i = 0; i < k; i++) {
    for (int j = 0; j < k; j++) {
      if (k * i + j < first || k * i + j >= end) {
        continue;
      }
      const uint32_t position = (uint32_t)(i << 8 | j);
      hash_job entry = hash_job_of(SHAKE128_RATE, SHAKE_SUFFIX << 16 | position, &key[k * j + i],
                                   MLKEM_N, rho, MLKEM_SEED_BYTES);
      entry.state_reader = poly_sample_uniform;
      hash_queue_add(queue, entry);
    }
  }
}

void mlkem_queue_matrix(hash_queue *queue, poly *key, const uint8_t *rho, int k) {
  mlkem_queue_entries(queue, key, rho, k, 0, k * k);
}

OUT_OF_LINE void mlkem_queue_noise(hash_queue *queue, pke_noise *noise, const uint8_t *seed,
                                   int eta, int first, int count) {
  for (int n = first; n < first + count; n++) {
    hash_queue_add(queue,
                   hash_job_of(SHAKE256_RATE, SHAKE_SUFFIX << 8 | (uint32_t)n, noise->bytes[n],
                               POLY_BYTES(2 * eta), seed, MLKEM_SEED_BYTES));
  }
}
