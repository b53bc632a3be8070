// cSHAKE and the encodings of NIST SP 800-185, on the sponge of keccak/sha3.h.
#ifndef CONCLAVE_CSHAKE_H
#define CONCLAVE_CSHAKE_H

#include <stdbool.h>

#include "keccak/sha3.h"

#define CSHAKE_SUFFIX 0x04

// left_encode, or with `count_last` right_encode (section 2.3.1).
void cshake_absorb_number(sponge *state, uint64_t number, bool count_last);
// encode_string (section 2.3.2).
void cshake_absorb_string(sponge *state, const void *string, size_t length);
// The zeros that end bytepad (section 2.3.3).
void cshake_pad_to_block(sponge *state);

// Starts a sponge that is to finish with CSHAKE_SUFFIX. One of the strings must not be empty.
void cshake_init(sponge *state, uint32_t rate, const void *name, size_t name_length,
                 const void *custom, size_t custom_length);

#endif
