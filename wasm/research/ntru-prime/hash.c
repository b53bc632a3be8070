// SHA-512 (FIPS 180-4, section 6.4).
#include "research/ntru-prime/hash.h"

#include "common/secret.h"
#include "vector/vector.h"

#define BLOCK_BYTES 128
#define LENGTH_BYTES 16
#define ROUNDS 80

// The fractions of the square roots of the first 8 primes, and of the cube roots of the first 80.
static const uint64_t initial_value[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};
static const uint64_t round_constants[ROUNDS] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

typedef struct {
  uint64_t value[8];
  uint64_t schedule[ROUNDS];
  uint8_t block[BLOCK_BYTES];
  size_t length;
} sha512;

VEC_INLINE uint64_t rotate(uint64_t a, int bits) { return a >> bits | a << (64 - bits); }

OUT_OF_LINE static void compress(sha512 *state) {
  uint64_t *w = state->schedule;
  memcpy(w, state->block, BLOCK_BYTES);
  for (int i = 0; i < 16; i++) {
    w[i] = __builtin_bswap64(w[i]);
  }
  for (int i = 16; i < ROUNDS; i++) {
    const uint64_t far = w[i - 15], near = w[i - 2];
    w[i] = w[i - 16] + w[i - 7] + (rotate(far, 1) ^ rotate(far, 8) ^ far >> 7) +
           (rotate(near, 19) ^ rotate(near, 61) ^ near >> 6);
  }

  uint64_t *value = state->value;
  uint64_t a = value[0], b = value[1], c = value[2], d = value[3];
  uint64_t e = value[4], f = value[5], g = value[6], h = value[7];
#pragma GCC unroll 8
  for (int i = 0; i < ROUNDS; i++) {
    const uint64_t first = h + round_constants[i] + w[i] + (g ^ (e & (f ^ g))) +
                           (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41));
    const uint64_t second =
        (b ^ ((a ^ b) & (b ^ c))) + (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39));
    h = g, g = f, f = e, e = d + first;
    d = c, c = b, b = a, a = first + second;
  }
  value[0] += a, value[1] += b, value[2] += c, value[3] += d;
  value[4] += e, value[5] += f, value[6] += g, value[7] += h;
}

OUT_OF_LINE static void absorb(sha512 *state, const uint8_t *bytes, size_t length) {
  while (length > 0) {
    const size_t used = state->length % BLOCK_BYTES, room = BLOCK_BYTES - used;
    const size_t taken = length < room ? length : room;
    memcpy(state->block + used, bytes, taken);
    state->length += taken;
    bytes += taken;
    length -= taken;
    if (taken == room) {
      compress(state);
    }
  }
}

OUT_OF_LINE void prime_hash(uint8_t digest[PRIME_HASH_BYTES], prime_purpose purpose,
                            const uint8_t *first, size_t first_length, const uint8_t *second,
                            size_t second_length) {
  static const uint8_t padding[2 * BLOCK_BYTES] = {0x80};
  const uint8_t prefix = (uint8_t)purpose;
  sha512 state;
  memcpy(state.value, initial_value, sizeof initial_value);
  state.length = 0;
  absorb(&state, &prefix, 1);
  absorb(&state, first, first_length);
  absorb(&state, second, second_length);

  // The top half of the length is zero, and so goes in with the padding.
  const uint64_t bits = __builtin_bswap64((uint64_t)state.length * 8);
  const size_t spare = (0 - state.length - 1 - LENGTH_BYTES) % BLOCK_BYTES;
  absorb(&state, padding, 1 + spare + LENGTH_BYTES - sizeof bits);
  absorb(&state, (const uint8_t *)&bits, sizeof bits);
  for (int i = 0; i < PRIME_HASH_BYTES; i++) {
    digest[i] = (uint8_t)(state.value[i / 8] >> (56 - i % 8 * 8));
  }
  secret_wipe(&state, sizeof state);
}
