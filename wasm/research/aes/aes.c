#include "research/aes/aes.h"

#include "common/secret.h"
#include "vector/vector.h"

typedef uint32_t plane;
#include "research/aes/sbox.h"

// The same 16 bits in each plane of a word.
#define PLANES(bits) ((uint64_t)(bits) * 0x0001000100010001)

VEC_INLINE aes_planes sub_bytes(aes_planes state) {
  plane bits[8];
  UNROLLED for (int k = 0; k < 4; k++) {
    bits[k] = (uint32_t)(state.low >> 16 * k);
    bits[k + 4] = (uint32_t)(state.high >> 16 * k);
  }
  substitute(bits);

  aes_planes result = {0x00000000ffffffff, 0x0000ffffffff0000}; // 0x63
  UNROLLED for (int k = 0; k < 4; k++) {
    result.low ^= (uint64_t)(uint16_t)bits[k] << 16 * k;
    result.high ^= (uint64_t)(uint16_t)bits[k + 4] << 16 * k;
  }
  return result;
}

// Exchanges the bits that `mask` marks with those `distance` above them.
VEC_INLINE uint64_t swap_bits(uint64_t x, uint64_t mask, int distance) {
  const uint64_t difference = (x ^ x >> distance) & mask;
  return x ^ difference ^ difference << distance;
}

// A nibble of a plane is a column. Rows 2 and 3 move by two columns, then rows 1 and 3 by one.
VEC_INLINE uint64_t shift_rows(uint64_t x) {
  x = swap_bits(x, PLANES(0x00cc), 8);
  return (x & PLANES(0x5555)) | (x >> 4 & PLANES(0x0aaa)) | (x << 12 & PLANES(0xa000));
}

VEC_INLINE uint64_t next_row(uint64_t x) {
  return (x >> 1 & PLANES(0x7777)) | (x << 3 & PLANES(0x8888));
}

VEC_INLINE uint64_t opposite_row(uint64_t x) {
  return (x >> 2 & PLANES(0x3333)) | (x << 2 & PLANES(0xcccc));
}

// With p[r] = s[r] + s[r + 1], row r becomes 2·p[r] + s[r + 1] + p[r + 2].
VEC_INLINE aes_planes mix_columns(aes_planes state) {
  const aes_planes next = {next_row(state.low), next_row(state.high)};
  const aes_planes pair = {state.low ^ next.low, state.high ^ next.high};
  const uint64_t top = pair.high >> 48; // returns in planes 0, 1, 3 and 4
  return (aes_planes){
      pair.low << 16 ^ top ^ top << 16 ^ top << 48 ^ next.low ^ opposite_row(pair.low),
      pair.high << 16 ^ pair.low >> 48 ^ top ^ next.high ^ opposite_row(pair.high),
  };
}

// Bit k of byte i changes places with bit i of byte k.
static uint64_t transpose(uint64_t x) {
  x = swap_bits(x, 0x00aa00aa00aa00aa, 7);
  x = swap_bits(x, 0x0000cccc0000cccc, 14);
  return swap_bits(x, 0x00000000f0f0f0f0, 28);
}

// From the bytes of two 32-bit halves to those bytes in turns, and back.
static uint64_t interleave(uint64_t x) {
  return swap_bits(swap_bits(x, 0x00000000ffff0000, 16), 0x0000ff000000ff00, 8);
}

static uint64_t deinterleave(uint64_t x) {
  return swap_bits(swap_bits(x, 0x0000ff000000ff00, 8), 0x00000000ffff0000, 16);
}

static aes_planes slice(const uint8_t block[AES_BLOCK_BYTES]) {
  uint64_t halves[2];
  memcpy(halves, block, sizeof halves);
  const uint64_t a = transpose(halves[0]), b = transpose(halves[1]);
  return (aes_planes){interleave((uint32_t)a | b << 32), interleave(a >> 32 | b >> 32 << 32)};
}

static void unslice(uint8_t block[AES_BLOCK_BYTES], aes_planes state) {
  const uint64_t a = deinterleave(state.low), b = deinterleave(state.high);
  const uint64_t halves[2] = {transpose((uint32_t)a | b << 32), transpose(a >> 32 | b >> 32 << 32)};
  memcpy(block, halves, sizeof halves);
}

// Each column becomes the sum of those up to it, plus the last column of `substituted`.
static uint64_t chain_columns(uint64_t earlier, uint64_t substituted) {
  uint64_t x = earlier ^ (substituted >> 12 & PLANES(0x000f));
  x ^= x << 4 & PLANES(0xfff0);
  return x ^ (x << 8 & PLANES(0xff00));
}

OUT_OF_LINE void aes_expand_key(aes_key *expanded, const uint8_t key[32]) {
  aes_planes *rounds = expanded->rounds;
  rounds[0] = slice(key);
  rounds[1] = slice(key + AES_BLOCK_BYTES);
  for (int i = 2; i <= AES_ROUNDS; i++) {
    aes_planes word = sub_bytes(rounds[i - 1]);
    if (i % 2 == 0) {
      // RotWord, and the round constant 2^plane in the first row of the last column.
      const int plane = i / 2 - 1;
      word = (aes_planes){next_row(word.low), next_row(word.high)};
      *(plane < 4 ? &word.low : &word.high) ^= (uint64_t)0x1000 << plane % 4 * 16;
    }
    rounds[i].low = chain_columns(rounds[i - 2].low, word.low);
    rounds[i].high = chain_columns(rounds[i - 2].high, word.high);
  }
}

VEC_INLINE aes_planes add(aes_planes a, aes_planes b) {
  return (aes_planes){a.low ^ b.low, a.high ^ b.high};
}

OUT_OF_LINE void aes_encrypt(const aes_key *key, uint8_t block[AES_BLOCK_BYTES]) {
  aes_planes state = add(slice(block), key->rounds[0]);
  for (int round = 1; round <= AES_ROUNDS; round++) {
    state = sub_bytes(state);
    state = (aes_planes){shift_rows(state.low), shift_rows(state.high)};
    if (round < AES_ROUNDS) {
      state = mix_columns(state);
    }
    state = add(state, key->rounds[round]);
  }
  unslice(block, state);
}
