// Matrix entries as a big-endian string of fields, each 15 or 16 bits wide. `count` is a multiple
// of 8.
#ifndef CONCLAVE_FRODO_PACK_H
#define CONCLAVE_FRODO_PACK_H

#include <stdint.h>

#define FRODO_PACKED_BYTES(count, bits) ((count) / 8 * (bits))

// Takes each entry modulo 2^bits.
void frodo_pack(uint8_t *bytes, const int16_t *entries, int count, int bits);

// Gives entries that are right modulo 2^bits.
void frodo_unpack(int16_t *entries, const uint8_t *bytes, int count, int bits);

#endif
