// The bulk of a long message. WASM's 32-bit products cost x86 three instructions for two, and
// vec_dot16 costs one for eight. So numbers here have ten digits of 13 bits, two to a word.
#include "common/secret.h"
#include "poly1305/limbs.h"

#if ROW32_LANES > 1

#define DIGITS 10
#define DIGIT_BITS 13
#define DIGIT_MASK 0x1fff

// Digit j of the sum meets factor DIGITS + i - j in column i. The upper ten factors are the digits
// of the power, from -2^12 to 2^12 + 5, and the lower ten are five times those, as 2^130 = 5.
// Entry k of `pairs` holds factor k, and then the one before.
static void spread(row32 pairs[2 * DIGITS], const uint32_t power[LIMBS]) {
  int32_t factors[2 * DIGITS], carry = 0;
  ROLLED for (int i = 0; i < DIGITS; i++) {
    const int32_t digit =
        carry + (int32_t)(i % 2 ? power[i / 2] >> DIGIT_BITS : power[i / 2] & DIGIT_MASK);
    carry = (digit + (1 << 12)) >> DIGIT_BITS;
    factors[DIGITS + i] = digit - (carry << DIGIT_BITS);
    factors[i] = 5 * factors[DIGITS + i];
  }
  factors[DIGITS] += 5 * carry;
  ROLLED for (int k = 1; k < 2 * DIGITS; k++) {
    pairs[k] = row32_splat((uint16_t)factors[k] | (uint32_t)factors[k - 1] << 16);
  }
  secret_wipe(factors, sizeof factors);
}

// Returns what a signed column holds beyond its digit.
VEC_INLINE row32 take_excess(row32 *column, row32 digit_mask) {
  const row32 excess = (row32)((signed_row32)*column >> DIGIT_BITS);
  *column &= digit_mask;
  return excess;
}

// Leaves digits from 0 to 2^13, but for digit 1, which may stray from that range by 2^8.
VEC_INLINE void carry(row32 columns[DIGITS], row32 digit_mask) {
  UNROLLED for (int i = 0; i < DIGITS - 1; i++) {
    columns[i + 1] += take_excess(&columns[i], digit_mask);
  }
  columns[0] += 5 * take_excess(&columns[DIGITS - 1], digit_mask);
  columns[1] += take_excess(&columns[0], digit_mask);
}

// A column stays within (1 + 9 · 5) · (2^12 + 5) · (2^13 + 2^8) < 2^31 - 2^28, which leaves room
// for a limb of the next block and a carry.
VEC_INLINE void multiply(row32 columns[DIGITS], const row32 pairs[2 * DIGITS]) {
  vec digits[LIMBS];
  UNROLLED for (int j = 0; j < LIMBS; j++) {
    digits[j] = (vec)(columns[2 * j] | columns[2 * j + 1] << 16);
  }
  UNROLLED for (int i = 0; i < DIGITS; i++) {
    columns[i] = row32_splat(0);
    UNROLLED for (int j = 0; j < LIMBS; j++) {
      columns[i] += (row32)vec_dot16(digits[j], (vec)pairs[DIGITS + i - 2 * j]);
    }
  }
}

OUT_OF_LINE void poly1305_condense(row32 results[LIMBS], const uint32_t sum[LIMBS],
                                   const uint32_t power[LIMBS], const uint8_t *blocks,
                                   size_t rows) {
  // V8 would rebuild a constant at each use.
  static const volatile uint32_t constants[] = {DIGIT_MASK, LIMB_MASK, BIT_128};
  const row32 digit_mask = row32_splat(constants[0]), limb_mask = row32_splat(constants[1]);
  const row32 bit_128 = row32_splat(constants[2]);
  row32 pairs[2 * DIGITS], columns[DIGITS] = {0};
  spread(pairs, power);
  UNROLLED for (int i = 0; i < LIMBS; i++) { columns[2 * i][0] = sum[i]; }

  for (;; blocks += ROW32_LANES * BLOCK_BYTES) {
    row32 words[4];
    row32_load_columns(words, blocks);
    columns[0] += words[0] & limb_mask;
    columns[2] += (words[0] >> 26 | words[1] << 6) & limb_mask;
    columns[4] += (words[1] >> 20 | words[2] << 12) & limb_mask;
    columns[6] += (words[2] >> 14 | words[3] << 18) & limb_mask;
    columns[8] += words[3] >> 8 | bit_128;
    carry(columns, digit_mask);
    if (--rows == 0) {
      break;
    }
    multiply(columns, pairs);
  }

  // Adding p makes the lowest limb positive.
  UNROLLED for (int i = 0; i < LIMBS; i++) {
    results[i] = columns[2 * i] + (columns[2 * i + 1] << DIGIT_BITS) + limb_mask - (i == 0 ? 4 : 0);
  }
  secret_wipe(pairs, sizeof pairs);
}

#endif
