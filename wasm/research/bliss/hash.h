// SHAKE256 over a set's name, a purpose and some fields. Each follows its length, as four
// big-endian bytes.
#ifndef CONCLAVE_BLISS_HASH_H
#define CONCLAVE_BLISS_HASH_H

#include "research/bliss/poly.h"
#include "research/ring/stream.h"

void bliss_hash_start(sponge *hash, const bliss_set *set, const char *purpose);
void bliss_hash_field(sponge *hash, const uint8_t *field, size_t length);

// Seeds the stream from the hash, and wipes the hash.
void bliss_hash_to_stream(random_stream *stream, sponge *hash);

// What every challenge of one signature shares.
typedef struct {
  sponge after_key;
  const uint8_t *message;
  size_t length;
} bliss_challenger;

void bliss_challenger_init(bliss_challenger *challenger, const bliss_set *set,
                           const uint8_t *public_key, const uint8_t *message, size_t length);

// κ ones among zeros, from the public key, the commitment at a byte a coefficient, and the message.
// Each 16-bit word of the hash names a place by its low 9 bits, and repeats are skipped.
void bliss_challenge(const bliss_set *set, bliss_poly *challenge,
                     const bliss_challenger *challenger, const bliss_poly *commitment);

#endif
