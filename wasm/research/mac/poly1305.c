// Numbers modulo p = 2^130 - 5 have five limbs of 26 bits, since WASM has no 128-bit product.
#include "common/secret.h"
#include "research/mac/mac.h"
#include "vector/vector.h"

#define LIMBS 5
#define LIMB_MASK 0x3ffffff
#define EACH_LIMB(i) _Pragma("GCC unroll 5") for (int i = 0; i < LIMBS; i++)

VEC_INLINE void add_number(uint64_t limbs[LIMBS], uint64_t low, uint64_t high, uint64_t bit_128) {
  limbs[0] += low & LIMB_MASK;
  limbs[1] += low >> 26 & LIMB_MASK;
  limbs[2] += (low >> 52 | high << 12) & LIMB_MASK;
  limbs[3] += high >> 14 & LIMB_MASK;
  limbs[4] += high >> 40 | bit_128 << 24;
}

// Leaves the four low limbs below 2^26.
VEC_INLINE void carry(uint64_t limbs[LIMBS]) {
  _Pragma("GCC unroll 4") for (int i = 0; i < LIMBS - 1; i++) {
    limbs[i + 1] += limbs[i] >> 26;
    limbs[i] &= LIMB_MASK;
  }
}

// h = (h + block) · r. Limbs of h are below 2^27 on entry and exit, so each sum is below
// 25 · 2^28 · 2^26 < 2^59.
VEC_INLINE void absorb(uint64_t h[LIMBS], const uint64_t r[LIMBS], const uint8_t block[16],
                       uint64_t bit_128) {
  uint64_t words[2], product[LIMBS] = {0};
  memcpy(words, block, sizeof words);
  add_number(h, words[0], words[1], bit_128);
  EACH_LIMB(i) {
    EACH_LIMB(j) { product[i] += h[j] * (j <= i ? r[i - j] : 5 * r[LIMBS + i - j]); }
  }
  carry(product);
  product[0] += 5 * (product[4] >> 26);
  product[4] &= LIMB_MASK;
  product[1] += product[0] >> 26;
  product[0] &= LIMB_MASK;
  EACH_LIMB(i) { h[i] = product[i]; }
}

OUT_OF_LINE void poly1305(uint8_t tag[16], const uint8_t key[MAC_KEY_BYTES], const uint8_t *message,
                          size_t length) {
  uint64_t words[4], r[LIMBS] = {0}, h[LIMBS] = {0};
  memcpy(words, key, sizeof words);
  add_number(r, words[0] & 0x0ffffffc0fffffff, words[1] & 0x0ffffffc0ffffffc, 0);

  for (; length >= 16; message += 16, length -= 16) {
    absorb(h, r, message, 1);
  }
  if (length > 0) {
    uint8_t last[16] = {0};
    memcpy(last, message, length);
    last[length] = 1;
    absorb(h, r, last, 0);
  }

  // h is below 2p. It reaches p if h + 5 reaches 2^130, and modulo 2^128, h - p is h + 5.
  uint64_t excess = 5;
  EACH_LIMB(i) { excess = (excess + h[i]) >> 26; }
  h[0] += 5 & secret_barrier(0u - (uint32_t)excess);
  add_number(h, words[2], words[3], 0);
  carry(h);
  words[0] = h[0] | h[1] << 26 | h[2] << 52;
  words[1] = h[2] >> 12 | h[3] << 14 | h[4] << 40;
  memcpy(tag, words, 16);
  secret_wipe(words, sizeof words);
}
