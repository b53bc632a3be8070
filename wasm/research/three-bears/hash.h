// Three Bears' hash: cSHAKE256 over the parameters, a purpose, and the input.
#ifndef CONCLAVE_THREE_BEARS_HASH_H
#define CONCLAVE_THREE_BEARS_HASH_H

#include "keccak/sha3.h"

#define BEAR_SECRET_KEY_BYTES 40
#define BEAR_MATRIX_SEED_BYTES 24
#define BEAR_MESSAGE_BYTES 32
#define BEAR_SHARED_BYTES 32
#define BEAR_HINT_BITS 4
#define BEAR_MAX_RANK 4

typedef struct {
  int rank;     // d
  int variance; // of a digit of noise, in 128ths
} bear_parameters;

typedef enum { BEAR_MATRIX, BEAR_KEYGEN, BEAR_ENCAPSULATION, BEAR_REJECTION } bear_purpose;

// The caller may absorb more, and wipes the sponge.
void bear_hash_start(sponge *state, const bear_parameters *set, bear_purpose purpose,
                     const uint8_t *input, size_t length);

// The hash of what the sponge has absorbed, which it leaves as it is.
void bear_hash_output(uint8_t *output, size_t length, const sponge *state);

// The same with one more byte of input, for each such byte below `count`, side by side. The outputs
// lie end to end. The sponge's block must have room for two more bytes.
void bear_hash_numbered(uint8_t *outputs, int length, int count, const sponge *state);

#endif
