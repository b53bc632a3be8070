// Points are scaled by 8, so that the lattice's half steps are whole multiples of q. A mask is -1
// where its condition holds. Each pass makes one byte of each row of bits.
#include "research/lattice-kem/d4.h"

#include "vector/words.h"

#define FOR_EACH_AXIS(j) _Pragma("GCC unroll 4") for (size_t j = 0; j < 4; j++)

VEC_INLINE vec64 distance(vec64 a, vec64 b) {
  const vec64 is_below = vec64_below(a, b);
  return ((a - b) ^ is_below) - is_below;
}

OUT_OF_LINE void d4_hint(uint8_t *hint, const int64_t *coefficients, size_t n, uint64_t q,
                         const uint64_t *coins) {
  const vec64 one_q = vec64_splat(q), two_q = vec64_splat(2 * q), four_q = vec64_splat(4 * q);
  for (size_t byte = 0; byte < n / 32; byte++) {
    uint64_t low_bits[4] = {0}, high_bits[4] = {0};
    for (size_t bit = 0, i = 8 * byte; bit < 8; bit += VEC64_LANES, i += VEC64_LANES) {
      const vec64 dither = vec64_spread_bits(coins[i / 64] >> i % 64) << 2;
      vec64 cell[4], rounds_up[4], slack = vec64_splat(0);
      FOR_EACH_AXIS(j) {
        // Long division of a point below 8q by 2q.
        vec64 x = (vec64_load(coefficients + i + j * (n / 4)) << 3) + dither;
        const vec64 twos = ~vec64_below(x, four_q);
        x -= twos & four_q;
        const vec64 ones = ~vec64_below(x, two_q);
        x -= ones & two_q;
        cell[j] = -(twos + twos + ones);
        rounds_up[j] = ~vec64_below(x, one_q);
        slack += distance(x, one_q); // q less the distance to the nearest corner
      }
      // Otherwise the cell's centre is at least as near as the corner.
      const vec64 takes_corner = vec64_below(two_q, slack);
      const vec64 last = cell[3] - (rounds_up[3] & takes_corner);
      FOR_EACH_AXIS(j) {
        const vec64 c =
            j < 3 ? cell[j] - (rounds_up[j] & takes_corner) - last : last + last - ~takes_corner;
        low_bits[j] |= vec64_sign_bits(c << 63) << bit;
        high_bits[j] |= vec64_sign_bits(c << 62) << bit;
      }
    }
    FOR_EACH_AXIS(j) {
      hint[byte + j * (n / 32)] = (uint8_t)low_bits[j];
      hint[byte + j * (n / 32) + n / 8] = (uint8_t)high_bits[j];
    }
  }
}

// q times the hints of the coefficients from `index` on.
VEC_INLINE vec64 load_hints(const uint8_t *hint, size_t n, size_t index, vec64 q) {
  const vec64 low = -vec64_spread_bits(hint[index / 8] >> index % 8);
  const vec64 high = -vec64_spread_bits(hint[(n + index) / 8] >> index % 8);
  return (low & q) + (high & (q + q));
}

OUT_OF_LINE void d4_key(uint8_t *key, const uint8_t *hint, const int64_t *coefficients, size_t n,
                        uint64_t q) {
  const vec64 one_q = vec64_splat(q), four_q = vec64_splat(4 * q), eight_q = vec64_splat(8 * q);
  for (size_t byte = 0; byte < n / 32; byte++) {
    uint64_t key_bits = 0;
    for (size_t bit = 0, i = 8 * byte; bit < 8; bit += VEC64_LANES, i += VEC64_LANES) {
      const vec64 last = load_hints(hint, n, i + 3 * (n / 4), one_q);
      vec64 total = vec64_splat(0);
      FOR_EACH_AXIS(j) {
        const size_t index = i + j * (n / 4);
        vec64 shift = last;
        if (j < 3) {
          shift += load_hints(hint, n, index, one_q) << 1;
        }
        // Folding twice takes a gap of up to 9q to its distance from a multiple of 8q.
        const vec64 gap = distance(vec64_load(coefficients + index) << 3, shift);
        total += distance(distance(gap, four_q), four_q);
      }
      key_bits |= vec64_sign_bits(total - eight_q) << bit;
    }
    key[byte] = (uint8_t)key_bits;
  }
}
