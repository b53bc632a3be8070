#include "research/frodo/matrix.h"

#include "keccak/keccak.h"
#include "keccak/sha3.h"
#include "research/pow2/rows.h"

// How many rows of A exist at once.
#define STRIP_ROWS POW2_STRIP_ROWS
#define WORD_ENTRIES 4
#define RATE_WORDS (SHAKE128_RATE / 8)

_Static_assert(STRIP_ROWS % KECCAK_LANES == 0, "Every Keccak lane must have a row.");
_Static_assert(FRODO_NBAR == POW2_STRIP_ROWS, "A narrow matrix must be one strip.");

// Row i of A is SHAKE128(i ‖ seed), all in little-endian 16-bit numbers. Each lane makes one row.
static void expand_rows(int16_t *rows, int first_row, const uint8_t *seed, int n) {
  uint64_t message[3] = {0};
  memcpy((uint8_t *)message + 2, seed, FRODO_SEED_A_BYTES);
  ((uint8_t *)message)[2 + FRODO_SEED_A_BYTES] = SHAKE_SUFFIX;

  keccak_lanes states;
  memset(states.words, 0, sizeof states.words);
  for (int lane = 0; lane < KECCAK_LANES; lane++) {
    states.words[0][lane] = message[0] | (uint64_t)(first_row + lane);
    states.words[1][lane] = message[1];
    states.words[2][lane] = message[2];
    states.words[RATE_WORDS - 1][lane] = (uint64_t)0x80 << 56;
  }

  for (int left = n / WORD_ENTRIES; left > 0; left -= RATE_WORDS) {
    keccak_permute_lanes(&states);
    const int words = left < RATE_WORDS ? left : RATE_WORDS;
    for (int word = 0; word < words; word++, rows += WORD_ENTRIES) {
      for (int lane = 0; lane < KECCAK_LANES; lane++) {
        memcpy(rows + lane * n, &states.words[word][lane], sizeof(uint64_t));
      }
    }
  }
}

OUT_OF_LINE static void expand_strip(int16_t *strip, int first_row, const uint8_t *seed, int n) {
  for (int row = 0; row < STRIP_ROWS; row += KECCAK_LANES) {
    expand_rows(strip + row * n, first_row + row, seed, n);
  }
}

OUT_OF_LINE void frodo_add_product(int16_t *sum, const int16_t *left, int rows,
                                   const int16_t *right, int n) {
  for (int row = 0; row < rows; row++) {
    pow2_add_inner_products(sum + row * FRODO_NBAR, left + row * n, right, n, n);
  }
}

OUT_OF_LINE static void add_weighted_rows(int16_t *sum, const int16_t weights[STRIP_ROWS],
                                          const int16_t *strip, int n) {
  pow2_add_weighted_rows(sum, weights, strip, n, n);
}

OUT_OF_LINE void frodo_add_a_times(int16_t *sum, const uint8_t *seed, const int16_t *right, int n) {
  _Alignas(vec) int16_t strip[STRIP_ROWS * FRODO_MAX_N];
  for (int row = 0; row < n; row += STRIP_ROWS) {
    expand_strip(strip, row, seed, n);
    frodo_add_product(sum + row * FRODO_NBAR, strip, STRIP_ROWS, right, n);
  }
}

OUT_OF_LINE void frodo_add_times_a(int16_t *sum, const int16_t *left, const uint8_t *seed, int n) {
  _Alignas(vec) int16_t strip[STRIP_ROWS * FRODO_MAX_N];
  for (int row = 0; row < n; row += STRIP_ROWS) {
    expand_strip(strip, row, seed, n);
    for (int k = 0; k < FRODO_NBAR; k++) {
      add_weighted_rows(sum + k * n, left + k * n + row, strip, n);
    }
  }
}
