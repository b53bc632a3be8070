// Coefficients as a little-endian string of fields, each 1 to 14 bits wide. `count` is a multiple
// of 4, and the string is at least 8 bytes long.
#ifndef CONCLAVE_POW2_PACK_H
#define CONCLAVE_POW2_PACK_H

#include <stdint.h>

#define POW2_PACKED_BYTES(count, bits) (((count) * (bits) + 7) >> 3)

// Takes each coefficient modulo 2^bits. Spare bits in the last byte are zero.
void pow2_pack(uint8_t *bytes, const int16_t *coefficients, int count, int bits);

// Gives coefficients from 0 to 2^bits - 1, and ignores spare bits.
void pow2_unpack(int16_t *coefficients, const uint8_t *bytes, int count, int bits);

#endif
