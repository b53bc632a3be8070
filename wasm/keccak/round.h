// One round of Keccak-f[1600], for any type of word. The including file first defines `word`,
// `rotate`, `stored_word`, which is a word with the qualifiers it has in a state, and `afresh`,
// which gives a state's address for reading back what was just stored.
#ifndef CONCLAVE_KECCAK_ROUND_H
#define CONCLAVE_KECCAK_ROUND_H

#include "keccak/keccak.h"

// Word x + 5y of a state is A[x, y]. Written so, the place becomes an instruction's fixed offset,
// where `a[x + 5 * y]` would cost an addition.
#define AT(a, x, y) ((a) + 5 * (y))[x]

VEC_INLINE word parity_of_three_rows(const stored_word *a, int x) {
  return AT(a, x, 0) ^ AT(a, x, 1) ^ AT(a, x, 2);
}

VEC_INLINE void column_parities(word parity[5], const stored_word *a) {
#pragma GCC unroll 5
  for (int x = 0; x < 5; x++) {
    parity[x] = parity_of_three_rows(a, x) ^ AT(a, x, 3) ^ AT(a, x, 4);
  }
}

VEC_INLINE word chi(const word b[5], int x) { return b[x] ^ (~b[(x + 1) % 5] & b[(x + 2) % 5]); }

VEC_INLINE void store_row(stored_word *row, const word b[5], uint64_t iota) {
  row[0] = chi(b, 0) ^ iota;
#pragma GCC unroll 4
  for (int x = 1; x < 5; x++) {
    row[x] = chi(b, x);
  }
}

// Takes the column parities of `a` and leaves those of `out`. They are summed while the last two
// rows are still in registers, so that the next round need not wait for them to pass through
// memory. `out` has a spare word after the state.
VEC_INLINE void keccak_round(stored_word *out, const stored_word *a, word parity[5],
                             uint64_t round_constant) {
  word theta[5];
#pragma GCC unroll 5
  for (int x = 0; x < 5; x++) {
    theta[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
  }
#define RHO(i, offset) rotate(a[i] ^ theta[(i) % 5], offset)
  // Each row gathers the five words that π sends to it.
  const word row0[5] = {a[0] ^ theta[0], RHO(6, 44), RHO(12, 43), RHO(18, 21), RHO(24, 14)};
  store_row(out, row0, round_constant);
  const word row1[5] = {RHO(3, 28), RHO(9, 20), RHO(10, 3), RHO(16, 45), RHO(22, 61)};
  store_row(out + 5, row1, 0);
  const word row2[5] = {RHO(1, 1), RHO(7, 6), RHO(13, 25), RHO(19, 8), RHO(20, 18)};
  store_row(out + 10, row2, 0);
  const word row3[5] = {RHO(4, 27), RHO(5, 36), RHO(11, 10), RHO(17, 15), RHO(23, 56)};
#pragma GCC unroll 5
  for (int x = 0; x < 5; x++) {
    AT(out, x, 3) = parity[x] = chi(row3, x);
  }
  const word row4[5] = {RHO(2, 62), RHO(8, 55), RHO(14, 39), RHO(15, 41), RHO(21, 2)};
#undef RHO
  const stored_word *stored = afresh(out);
#pragma GCC unroll 5
  for (int x = 0; x < 5; x++) {
    word last = chi(row4, x);
    AT(out, x, 4) = last;
    parity[x] ^= parity_of_three_rows(stored, x) ^ last;
    // Without a store to wait for, V8 puts off the sums until it has loaded and spilled 15 words.
    out[KECCAK_WORDS] = parity[x];
  }
}

#undef AT

#endif
