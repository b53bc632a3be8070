#include "poly1305/poly1305.h"

#include "common/secret.h"
#include "poly1305/limbs.h"

#define ROW_BYTES (ROW32_LANES * BLOCK_BYTES)
#define EACH_LIMB(i) UNROLLED for (int i = 0; i < LIMBS; i++)

VEC_INLINE void add_number(uint32_t limbs[LIMBS], uint64_t low, uint64_t high) {
  limbs[0] += low & LIMB_MASK;
  limbs[1] += low >> 26 & LIMB_MASK;
  limbs[2] += (low >> 52 | high << 12) & LIMB_MASK;
  limbs[3] += high >> 14 & LIMB_MASK;
  limbs[4] += high >> 40;
}

// h = h · r, and the two may be the same. Limbs of h enter below 2^29 and those of r below 2^27, so
// a column is below 25 · 2^56 < 2^61. They leave below 2^26 + 2^13.
static OUT_OF_LINE void multiply(uint32_t h[LIMBS], const uint32_t r[LIMBS]) {
  uint64_t product[LIMBS] = {0};
  EACH_LIMB(i) {
    EACH_LIMB(j) { product[i] += (uint64_t)h[j] * (j <= i ? r[i - j] : 5 * r[LIMBS + i - j]); }
  }
  uint64_t excess = 0;
  EACH_LIMB(i) {
    excess += product[i];
    h[i] = excess & LIMB_MASK;
    excess >>= 26;
  }
  excess = 5 * excess + h[0];
  h[0] = excess & LIMB_MASK;
  h[1] += excess >> 26;
}

static OUT_OF_LINE void absorb_block(poly1305_state *self, const uint8_t block[BLOCK_BYTES],
                                     uint32_t top_bit) {
  uint64_t words[2];
  memcpy(words, block, sizeof words);
  add_number(self->sum, words[0], words[1]);
  self->sum[LIMBS - 1] += top_bit;
  multiply(self->sum, self->r);
}

#if ROW32_LANES > 1
static void absorb_rows(poly1305_state *self, const uint8_t *blocks, size_t rows) {
  uint32_t power[LIMBS];
  row32 condensed[LIMBS];
  memcpy(power, self->r, sizeof power);
  for (int exponent = 1; exponent < ROW32_LANES; exponent *= 2) {
    multiply(power, power);
  }
  poly1305_condense(condensed, self->sum, power, blocks, rows);
  memset(self->sum, 0, sizeof self->sum);
  ROLLED for (int lane = 0; lane < ROW32_LANES; lane++) {
    EACH_LIMB(i) { self->sum[i] += condensed[i][lane]; }
    multiply(self->sum, self->r);
  }
  secret_wipe(power, sizeof power);
  secret_wipe(condensed, sizeof condensed);
}
#endif

OUT_OF_LINE void poly1305_absorb_padded(poly1305_state *self, const uint8_t *bytes, size_t length) {
#if ROW32_LANES > 1
  // Getting into the lanes and out again costs about three rows.
  if (length >= 4 * ROW_BYTES) {
    absorb_rows(self, bytes, length / ROW_BYTES);
    bytes += length - length % ROW_BYTES;
    length %= ROW_BYTES;
  }
#endif
  ROLLED for (; length >= BLOCK_BYTES; bytes += BLOCK_BYTES, length -= BLOCK_BYTES) {
    absorb_block(self, bytes, BIT_128);
  }
  if (length > 0) {
    uint8_t last[BLOCK_BYTES] = {0};
    memcpy(last, bytes, length);
    absorb_block(self, last, BIT_128);
  }
}

void poly1305_init(poly1305_state *self, const uint8_t key[POLY1305_KEY_BYTES]) {
  uint64_t words[2];
  memcpy(words, key, sizeof words);
  *self = (poly1305_state){0};
  add_number(self->r, words[0] & 0x0ffffffc0fffffff, words[1] & 0x0ffffffc0ffffffc);
  memcpy(self->s, key + sizeof words, sizeof self->s);
}

OUT_OF_LINE void poly1305_finish(const poly1305_state *self, uint8_t tag[POLY1305_TAG_BYTES]) {
  // The sum h is below 2p. It reaches p if h + 5 reaches 2^130, and modulo 2^128, h - p is h + 5.
  uint32_t excess = 5;
  EACH_LIMB(i) { excess = (excess + self->sum[i]) >> 26; }
  uint64_t column = self->sum[0] + (5 & secret_barrier(0u - excess));
  // Limb i + 1 starts within word i.
  UNROLLED for (int i = 0; i < 4; i++) {
    column += ((uint64_t)self->sum[i + 1] << (26 - 6 * i)) + self->s[i];
    const uint32_t word = (uint32_t)column;
    memcpy(tag + 4 * i, &word, sizeof word);
    column >>= 32;
  }
}

void poly1305(uint8_t tag[POLY1305_TAG_BYTES], const uint8_t key[POLY1305_KEY_BYTES],
              const uint8_t *message, size_t length) {
  const size_t rest = length % BLOCK_BYTES;
  poly1305_state state;
  poly1305_init(&state, key);
  poly1305_absorb_padded(&state, message, length - rest);
  if (rest > 0) {
    uint8_t last[BLOCK_BYTES] = {0};
    memcpy(last, message + length - rest, rest);
    last[rest] = 1;
    absorb_block(&state, last, 0);
  }
  poly1305_finish(&state, tag);
  secret_wipe(&state, sizeof state);
}
