// What ChaCha20 and Poly1305 need besides vector.h: rows of 32-bit words that take C's operators,
// with a lane for each block in flight. The plain C versions have one lane, and define them.
#ifndef CONCLAVE_VECTOR_ROWS_H
#define CONCLAVE_VECTOR_ROWS_H

#include <string.h>

#include "vector/vector.h"

#if VEC64_LANES == 1

#define ROW32_LANES 1

typedef uint32_t row32;

// To the left, by 1 to 31 bits.
VEC_INLINE row32 row32_rotate(row32 a, int bits) { return a << bits | a >> (32 - bits); }

// Lane i of the four rows becomes 16 bytes, `stride` bytes after those of lane i - 1.
VEC_INLINE void row32_store_columns(uint8_t *to, ptrdiff_t stride, const row32 rows[4]) {
  (void)stride;
  memcpy(to, rows, 16);
}

#else

#define ROW32_LANES (4 * VEC_BLOCKS)

typedef uint32_t row32 __attribute__((vector_size(VEC_BYTES), may_alias));
typedef int32_t signed_row32 __attribute__((vector_size(VEC_BYTES), may_alias));

// Natively, a rotation by whole bytes is a single shuffle. Under V8, shifts are quicker.
VEC_INLINE row32 row32_rotate(row32 a, int bits) {
  if (VEC_BLOCKS > 1 && bits % 8 == 0) {
    const uint32_t in_order[4] = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c};
    const row32 indices = (row32)vec_constant(in_order);
    return (row32)vec_swizzle((vec)a, (vec)(indices << bits | indices >> (32 - bits)));
  }
  return a << bits | a >> (32 - bits);
}

VEC_INLINE void row32_store_columns(uint8_t *to, ptrdiff_t stride, const row32 rows[4]) {
  vec a = (vec)rows[0], b = (vec)rows[1], c = (vec)rows[2], d = (vec)rows[3];
  vec_transpose32(&a, &b, &c, &d);
  vec_store_blocks(to, 4 * stride, a);
  vec_store_blocks(to + stride, 4 * stride, b);
  vec_store_blocks(to + 2 * stride, 4 * stride, c);
  vec_store_blocks(to + 3 * stride, 4 * stride, d);
}

// The reverse, for blocks that follow each other. Only these back ends have it.
VEC_INLINE void row32_load_columns(row32 rows[4], const uint8_t *from) {
  vec a = vec_load_blocks(from, 64), b = vec_load_blocks(from + 16, 64);
  vec c = vec_load_blocks(from + 32, 64), d = vec_load_blocks(from + 48, 64);
  vec_transpose32(&a, &b, &c, &d);
  rows[0] = (row32)a, rows[1] = (row32)b, rows[2] = (row32)c, rows[3] = (row32)d;
}

#endif

VEC_INLINE row32 row32_splat(uint32_t value) { return (row32){0} + value; }

#endif
