// Products of polynomials over GF(2), from integer products, for targets with no instruction for
// it. The technique is the one that Pornin describes for BearSSL's GHASH.
#ifndef CONCLAVE_CARRYLESS_H
#define CONCLAVE_CARRYLESS_H

#include <stdint.h>

// With only every fourth bit of each factor kept, a column of the integer product sums at most
// eight ones, so its carries stop short of the next column that matters.
static inline uint64_t carryless_32(uint32_t a, uint32_t b) {
  const uint64_t every_fourth = 0x1111111111111111;
  uint64_t product = 0;
  _Pragma("GCC unroll 4") for (unsigned column = 0; column < 4; column++) {
    uint64_t sum = 0;
    _Pragma("GCC unroll 4") for (unsigned i = 0; i < 4; i++) {
      sum ^= (a & every_fourth << i) * (b & every_fourth << (column - i) % 4);
    }
    product |= sum & every_fourth << column;
  }
  return product;
}

// The low word comes first. One step of Karatsuba's method.
static inline void carryless_64(uint64_t product[2], uint64_t a, uint64_t b) {
  const uint64_t low = carryless_32((uint32_t)a, (uint32_t)b);
  const uint64_t high = carryless_32((uint32_t)(a >> 32), (uint32_t)(b >> 32));
  const uint64_t middle =
      carryless_32((uint32_t)(a ^ a >> 32), (uint32_t)(b ^ b >> 32)) ^ low ^ high;
  product[0] = low ^ middle << 32;
  product[1] = high ^ middle >> 32;
}

#endif
