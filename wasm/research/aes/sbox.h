// AES's S-box as a circuit. The file that includes this defines `plane`, a type that takes bitwise
// operators and holds the same bit of many bytes.
#ifndef CONCLAVE_AES_SBOX_H
#define CONCLAVE_AES_SBOX_H

#include "vector/vector.h"

#define UNROLLED _Pragma("GCC unroll 8")

// The S-box inverts in GF(16)[y] / (y² + y + λ), where GF(16) is GF(2)[w] / (w⁴ + w + 1) and
// λ = w³ + w² + w. In AES's field, w is 0x5d and y is 0x1f. A linear map is listed as the images of
// bits 0 to 7, and the high half of an element of the tower is the coefficient of y.
static const uint8_t into_tower[8] = {0x01, 0x39, 0x5e, 0x52, 0x24, 0xb0, 0x2b, 0x9e};
// Back, and then through the linear part of the affine map.
static const uint8_t out_of_tower[8] = {0x1f, 0xad, 0xb4, 0x30, 0x54, 0x45, 0x01, 0xf2};
// From a·y + b to λ·a² + b².
static const uint8_t squares_of_norm[8] = {0x01, 0x04, 0x03, 0x0c, 0x0e, 0x0d, 0x01, 0x04};

// The map is a constant, so this unrolls into a few XORs.
VEC_INLINE void apply(plane out[8], const uint8_t map[8], const plane in[8]) {
  UNROLLED for (int k = 0; k < 8; k++) {
    out[k] = (plane){0};
    UNROLLED for (int i = 0; i < 8; i++) { out[k] ^= map[i] >> k & 1 ? in[i] : (plane){0}; }
  }
}

VEC_INLINE void multiply16(plane product[4], const plane a[4], const plane b[4]) {
  const plane a03 = a[0] ^ a[3], a23 = a[2] ^ a[3], a12 = a[1] ^ a[2];
  product[0] = (a[0] & b[0]) ^ (a[3] & b[1]) ^ (a[2] & b[2]) ^ (a[1] & b[3]);
  product[1] = (a[1] & b[0]) ^ (a03 & b[1]) ^ (a23 & b[2]) ^ (a12 & b[3]);
  product[2] = (a[2] & b[0]) ^ (a[1] & b[1]) ^ (a03 & b[2]) ^ (a23 & b[3]);
  product[3] = (a[3] & b[0]) ^ (a[2] & b[1]) ^ (a[1] & b[2]) ^ (a03 & b[3]);
}

// The algebraic normal form of x^14, factored.
VEC_INLINE void invert16(plane inverse[4], const plane x[4]) {
  const plane a = x[0], b = x[1], c = x[2], d = x[3];
  inverse[0] = a ^ b ^ c ^ d ^ (c & ((a | b) ^ (b & d)));
  inverse[1] = d ^ (a & c) ^ (b & (c ^ (a | d)));
  inverse[2] = c ^ d ^ (a & (b ^ (c | d)));
  inverse[3] = b ^ c ^ d ^ (d & (a ^ (b | c)));
}

// The inverse of a·y + b is (a·y + a + b) / (λ·a² + a·b + b²). The caller adds the constant 0x63.
VEC_INLINE void substitute(plane bits[8]) {
  plane tower[8], norm[8], product[4], scale[4], inverse[8];
  apply(tower, into_tower, bits);
  apply(norm, squares_of_norm, tower);
  multiply16(product, tower, tower + 4);
  UNROLLED for (int k = 0; k < 4; k++) {
    norm[k] ^= product[k];
    tower[k] ^= tower[k + 4];
  }
  invert16(scale, norm);
  multiply16(inverse, scale, tower);
  multiply16(inverse + 4, scale, tower + 4);
  apply(bits, out_of_tower, inverse);
}

#endif
