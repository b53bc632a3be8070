// A word is a polynomial over GF(2) with the roots α and 1/α, where α generates GF(2^9).
#include "research/three-bears/melas.h"

#include "common/secret.h"
#include "vector/vector.h"

#define FIELD_BITS 9
#define FIELD 0x211       // α⁹ + α⁴ + 1
#define GENERATOR 0x46231 // that times its reverse

VEC_INLINE uint32_t mask_of(uint32_t bit) { return secret_barrier(0u - (bit & 1)); }

VEC_INLINE uint32_t over_x(uint32_t a, uint32_t modulus) {
  return (a ^ (mask_of(a) & modulus)) >> 1;
}

VEC_INLINE uint32_t times_alpha(uint32_t a) {
  return a << 1 ^ (mask_of(a >> (FIELD_BITS - 1)) & FIELD);
}

static uint32_t multiply(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (int i = 0; i < FIELD_BITS; i++, a = times_alpha(a)) {
    product ^= a & mask_of(b >> i);
  }
  return product;
}

OUT_OF_LINE void melas_append_check(int16_t word[MELAS_WORD_BITS]) {
  uint32_t check = 0;
  for (int i = 0; i < MELAS_MESSAGE_BITS; i++) {
    check = over_x(check ^ (uint32_t)word[i], GENERATOR);
  }
  for (int i = 0; i < MELAS_CHECK_BITS; i++) {
    word[MELAS_MESSAGE_BITS + i] = check >> i & 1;
  }
}

// Errors at the powers X and Y of α give the values s = X + Y at α and t = 1/X + 1/Y at 1/α. They
// are then the Z for which t·Z + s/Z = s·t. One error alone gives s·t = 1, which two never do, and
// it is the Z for which t·Z + s/Z = 0. Every Z is tried.
OUT_OF_LINE void melas_correct(int16_t word[MELAS_WORD_BITS]) {
  uint32_t s = 0, t = 0;
  for (int i = MELAS_WORD_BITS - 1; i >= 0; i--) {
    s = times_alpha(s) ^ (uint32_t)word[i];
    t = over_x(t, FIELD) ^ (uint32_t)word[i];
  }
  const uint32_t product = multiply(s, t), has_errors = secret_mask_if_nonzero(s) & 1;
  const uint32_t wanted = product & secret_mask_if_nonzero(product ^ 1);
  for (int i = 0; i < MELAS_WORD_BITS; i++, t = times_alpha(t), s = over_x(s, FIELD)) {
    word[i] ^= (int16_t)(has_errors & ~secret_mask_if_nonzero(t ^ s ^ wanted));
  }
}
