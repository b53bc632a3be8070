// Comparing, choosing between and disposing of secret bytes, without branches.
#ifndef CONCLAVE_SECRET_H
#define CONCLAVE_SECRET_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef CONCLAVE_CHECK_CONSTANT_TIME
#include <valgrind/memcheck.h>
#endif

// Hides a value from the optimiser, which could otherwise turn a mask back into a branch.
static inline uint32_t secret_barrier(uint32_t value) {
  __asm__("" : "+r"(value));
  return value;
}

// The empty statement claims to read the bytes, so the compiler cannot drop the stores.
static inline void secret_wipe(void *bytes, size_t length) {
  memset(bytes, 0, length);
  __asm__ volatile("" : : "r"(bytes) : "memory");
}

// All ones if value is not zero, else zero.
static inline uint32_t secret_mask_if_nonzero(uint32_t value) {
  return secret_barrier(0u - (secret_barrier(value | (0u - value)) >> 31));
}

// All ones if the two strings differ, else zero.
static inline uint32_t secret_mask_if_different(const uint8_t *a, const uint8_t *b, size_t length) {
  uint8_t difference = 0;
#pragma GCC unroll 1
  for (size_t i = 0; i < length; i++) {
    difference |= a[i] ^ b[i];
  }
  return secret_mask_if_nonzero(difference);
}

// Copies where mask is all ones and leaves `to` alone where it is zero.
static inline void secret_copy_if(uint8_t *to, const uint8_t *from, size_t length, uint32_t mask) {
#pragma GCC unroll 1
  for (size_t i = 0; i < length; i++) {
    to[i] ^= (uint8_t)mask & (to[i] ^ from[i]);
  }
}

// Marks bytes that derive from a secret but are public, so that code may branch on them.
static inline void secret_declassify(const void *bytes, size_t length) {
#ifdef CONCLAVE_CHECK_CONSTANT_TIME
  VALGRIND_MAKE_MEM_DEFINED(bytes, length);
#else
  (void)bytes;
  (void)length;
#endif
}

#endif
