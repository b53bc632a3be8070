// Each comparison is a subtraction whose sign bit says "below". Sign bits are combined in their
// lanes, and then gathered into a word for each 64 coefficients.
#include "research/ring/reconcile.h"

#include "vector/words.h"

#define FOR_EACH_VECTOR(bit)                                                                       \
  _Pragma("GCC unroll 16") for (size_t bit = 0; bit < 64; bit += VEC64_LANES)

static uint64_t load_word(const uint8_t *bits, size_t word) {
  uint64_t value;
  memcpy(&value, bits + 8 * word, 8);
  return value;
}

static void store_word(uint8_t *bits, size_t word, uint64_t value) {
  memcpy(bits + 8 * word, &value, 8);
}

OUT_OF_LINE void peikert_hint(uint8_t *key, uint8_t *hint, const int64_t *coefficients,
                              size_t count, uint64_t q, const uint64_t *coins) {
  const vec64 quarter = vec64_splat(q);
  for (size_t word = 0; word < count / 64; word++, coefficients += 64) {
    uint64_t key_bits = 0, hint_bits = 0;
    FOR_EACH_VECTOR(bit) {
      // Twice the randomised double, on a circle of 4q. It is negative only at -2, which wraps.
      vec64 dither =
          vec64_spread_bits(coins[2 * word + 1] >> bit) - vec64_spread_bits(coins[2 * word] >> bit);
      vec64 point = (vec64_load(coefficients + bit) << 2) + dither + dither;
      vec64 first = point - quarter, second = first - quarter, third = second - quarter;
      key_bits |= vec64_sign_bits(~first & third) << bit;
      hint_bits |= vec64_sign_bits(point ^ first ^ second ^ third) << bit;
    }
    store_word(key, word, key_bits);
    store_word(hint, word, ~hint_bits);
  }
}

OUT_OF_LINE void peikert_key(uint8_t *key, const uint8_t *hint, const int64_t *coefficients,
                             size_t count, uint64_t q) {
  // The first coefficients at or above 1, 3, 5 and 7 eighths of q.
  const vec64 one = vec64_splat(q / 8 + 1), three = vec64_splat(3 * q / 8 + 1);
  const vec64 five = vec64_splat(5 * q / 8 + 1), seven = vec64_splat(7 * q / 8 + 1);
  for (size_t word = 0; word < count / 64; word++, coefficients += 64) {
    uint64_t if_clear = 0, if_set = 0;
    FOR_EACH_VECTOR(bit) {
      vec64 w = vec64_load(coefficients + bit);
      if_clear |= vec64_sign_bits((w - three) ^ (w - seven)) << bit;
      if_set |= vec64_sign_bits((w - one) ^ (w - five)) << bit;
    }
    store_word(key, word, if_clear ^ (load_word(hint, word) & (if_clear ^ if_set)));
  }
}

OUT_OF_LINE void parity_hint(uint8_t *hint, const int64_t *coefficients, size_t count, uint64_t q,
                             const uint64_t *coins) {
  const vec64 whole = vec64_splat(q), half = vec64_splat(q / 2), quarter = vec64_splat(q / 4);
  for (size_t word = 0; word < count / 64; word++, coefficients += 64) {
    uint64_t hint_bits = 0;
    FOR_EACH_VECTOR(bit) {
      vec64 v = vec64_load(coefficients + bit);
      vec64 centred = v - (whole & vec64_below(half, v)) - vec64_spread_bits(coins[word] >> bit);
      hint_bits |= vec64_sign_bits((quarter - centred) | (quarter + centred)) << bit;
    }
    store_word(hint, word, hint_bits);
  }
}

OUT_OF_LINE void parity_key(uint8_t *key, const uint8_t *hint, const int64_t *coefficients,
                            size_t count, uint64_t q) {
  const vec64 half = vec64_splat(q / 2);
  for (size_t word = 0; word < count / 64; word++, coefficients += 64) {
    const uint64_t hint_bits = load_word(hint, word);
    uint64_t key_bits = 0;
    FOR_EACH_VECTOR(bit) {
      vec64 moved = vec64_load(coefficients + bit) + (half & -vec64_spread_bits(hint_bits >> bit));
      // Centring subtracts q from what lies above half, and so flips its parity.
      key_bits |= vec64_sign_bits(moved << 63 ^ (half - moved)) << bit;
    }
    store_word(key, word, key_bits);
  }
}
