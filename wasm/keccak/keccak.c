#include "keccak/keccak.h"

#include <string.h>

typedef uint64_t word;
typedef word stored_word;

VEC_INLINE word rotate(word a, int bits) { return a << bits | a >> (64 - bits); }

#define afresh(state) (state)
#include "keccak/round.h"

// FIPS 202, Algorithm 5.
const uint64_t keccak_round_constants[KECCAK_ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

// The arrays are only ever indexed by constants, so an optimising compiler turns them into plain
// variables. Wiping them would force them back into memory.
void keccak_permute(uint64_t state[KECCAK_WORDS]) {
  word a[KECCAK_WORDS], next[KECCAK_WORDS + 1], parity[5];
  memcpy(a, state, sizeof a);
  for (int round = 0; round < KECCAK_ROUNDS; round++) {
    column_parities(parity, a);
    keccak_round(next, a, parity, keccak_round_constants[round]);
    memcpy(a, next, sizeof a);
  }
  memcpy(state, a, sizeof a);
}
