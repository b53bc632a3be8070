// Elements as bytes. Each number takes as many bits as its modulus has, least significant first:
// the values modulo each prime in turn if the ring is split, and otherwise the coefficients.
#ifndef CONCLAVE_RING_PACK_H
#define CONCLAVE_RING_PACK_H

#include "research/ring/ring.h"

static inline uint32_t bit_length(uint64_t modulus) {
  return 64 - (uint32_t)__builtin_clzll(modulus);
}

size_t ring_packed_bytes(const ring *r);

void ring_pack(const ring *r, uint8_t *bytes, const ring_element *element);

// Returns false if a number is not below its modulus. The element must not then be used.
bool ring_unpack(const ring *r, ring_element *element, const uint8_t *bytes);

#endif
