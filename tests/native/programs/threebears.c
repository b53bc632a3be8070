// Also checks the paths that honest exchanges take too rarely for a known answer to show them.
#include "harness.h"
#include "research/pow2/pack.h"
#include "research/three-bears/melas.h"
#include "research/three-bears/ring.h"
#include "research/three-bears/three_bears.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define HALF (BEAR_DIGITS / 2)
#define BASE (1 << BEAR_DIGIT_BITS)

// Whether a number with signed digits is a multiple of N, by long division.
static int is_multiple_of_n(int64_t digits[2 * BEAR_DIGITS]) {
  for (int i = 2 * BEAR_DIGITS - 1; i >= BEAR_DIGITS; i--) {
    digits[i - HALF] += digits[i];
    digits[i - BEAR_DIGITS] += digits[i];
  }
  // Of a multiple k·N, the digits are now small enough that k is below 2^31, and it shows at the
  // end.
  int64_t low = 0;
  for (int i = 3; i >= 0; i--) {
    low = (int64_t)((uint64_t)low * BASE + (uint64_t)digits[i]);
  }
  const int64_t k = -(int64_t)(int32_t)low;
  digits[0] += k;
  digits[HALF] += k;
  int64_t carried = 0;
  for (int i = 0; i < BEAR_DIGITS; i++, carried /= BASE) {
    carried += digits[i];
    if (carried % BASE != 0) {
      return 0;
    }
  }
  return carried == k;
}

// A number is below N if adding φ + 1 does not overflow.
static int is_least_residue(const bear_number *a) {
  int carried = 1;
  for (int i = 0; i < BEAR_DIGITS; i++) {
    require(a->at[i] >= 0 && a->at[i] < BASE, "each digit is in range");
    carried = (carried + a->at[i] + (i == HALF)) / BASE;
  }
  return carried == 0;
}

// Checks (result - error)·φ ≡ count·a·noise.
static void check_sum(const bear_number *a, const bear_number *noise, const bear_number *error,
                      int count) {
  uint8_t packed[BEAR_NUMBER_BYTES];
  const bear_number noises[] = {*noise, *noise, *noise, *noise};
  bear_number result = *error;
  pow2_pack(packed, a->at, BEAR_DIGITS, BEAR_DIGIT_BITS);
  bear_add_products(&result, packed, 0, noises, count);
  require(is_least_residue(&result), "a sum is below N");

  int64_t difference[2 * BEAR_DIGITS] = {0};
  for (int i = 0; i < BEAR_DIGITS; i++) {
    difference[i + HALF] += result.at[i] - error->at[i];
    for (int j = 0; j < BEAR_DIGITS && noise->at[i] != 0; j++) {
      difference[i + j] -= count * noise->at[i] * a->at[j];
    }
  }
  require(is_multiple_of_n(difference), "a sum has the right residue");
}

static bear_number all_digits(int16_t digit) {
  bear_number a = {0};
  for (int i = 0; i < BEAR_DIGITS; i++) {
    a.at[i] = digit;
  }
  return a;
}

static void check_sums(void) {
  const bear_number zero = {0}, greatest = all_digits(BASE - 1);
  bear_number n = greatest, phi_and_1 = {.at = {1}};
  n.at[HALF]--;
  phi_and_1.at[HALF] = 1;

  // Sums within 1 of 0, φ + 1, N and 2^3120, and of their multiples from -2 to 2.
  const bear_number *const edges[] = {&zero, &phi_and_1, &n, &greatest};
  for (size_t i = 0; i < COUNT(edges); i++) {
    for (int16_t times = -2; times <= 2; times++) {
      for (int16_t offset = -1; offset <= 1; offset++) {
        bear_number noise = {0};
        noise.at[HALF] = times;
        check_sum(edges[i], &noise, &(bear_number){.at = {offset}}, 1);
      }
    }
  }
  for (int16_t digit = -2; digit <= 2; digit += 4) {
    const bear_number noise = all_digits(digit), halfway = all_digits(POW2_RADIX / 2);
    check_sum(&greatest, &noise, &noise, 4);
    check_sum(&halfway, &noise, &noise, 4);
  }
}

// The code is cyclic, so every distance between two errors stands for all pairs at that distance.
static void check_melas(void) {
  uint8_t message[MELAS_MESSAGE_BITS / 8];
  fill_public(message, sizeof message);
  int16_t sent[MELAS_WORD_BITS], word[MELAS_WORD_BITS];
  pow2_unpack(sent, message, MELAS_MESSAGE_BITS, 1);
  melas_append_check(sent);

  const int none = -1, others[] = {none, 0, 100, MELAS_WORD_BITS - 1};
  for (size_t other = 0; other < COUNT(others); other++) {
    for (int wrong = none; wrong < MELAS_WORD_BITS; wrong++) {
      for (int i = 0; i < MELAS_WORD_BITS; i++) {
        word[i] = sent[i] ^ (i == wrong || i == others[other]);
      }
      melas_correct(word);
      require_equal(word, sent, sizeof word, "up to two wrong bits are corrected");
    }
  }
}

void exercise(void) {
  exercise_kem(&baby_bear);
  exercise_kem(&papa_bear);
  if (!is_under_valgrind()) {
    check_sums();
    check_melas();
  }
}
