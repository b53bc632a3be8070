// What qTESLA expands from seeds, all with cSHAKE128 under a 16-bit domain.
#ifndef CONCLAVE_QTESLA_EXPAND_H
#define CONCLAVE_QTESLA_EXPAND_H

#include "keccak/queue.h"
#include "research/qtesla/poly.h"

#define QTESLA_SEED_BYTES 32

// The block that names the domain, and then the seed. A job reads it until it is done.
typedef struct {
  uint8_t bytes[SHAKE128_RATE + QTESLA_SEED_BYTES];
} qtesla_input;

// Reads nothing until the queue runs it. `length` is a multiple of 8.
hash_job qtesla_expansion(qtesla_input *input, void *output, uint32_t length,
                          const uint8_t seed[QTESLA_SEED_BYTES], uint32_t domain);

// GenA of the specification.
void qtesla_expand_public(qtesla_values a[QTESLA_K], const uint8_t seed[QTESLA_SEED_BYTES]);

// Enc. It branches on the digest, and may advance the queue's other jobs.
void qtesla_expand_challenge(qtesla_challenge *c, hash_queue *queue,
                             const uint8_t digest[QTESLA_SEED_BYTES]);

// The draws of a mask, of three bytes each. The last word is slack.
typedef struct {
  qtesla_input input;
  uint8_t bytes[3 * QTESLA_N + 4];
} qtesla_mask_draws;

// ySampler comes in two steps, so that the next mask's draws can share permutations with this
// attempt's hash. The second step finishes the queue. Attempts that differ by 256 give one mask.
void qtesla_order_mask(qtesla_mask_draws *draws, hash_queue *queue,
                       const uint8_t seed[QTESLA_SEED_BYTES], uint32_t attempt);
void qtesla_take_mask(qtesla_poly *y, qtesla_mask_draws *draws, hash_queue *queue,
                      const uint8_t seed[QTESLA_SEED_BYTES], uint32_t attempt);

#endif
