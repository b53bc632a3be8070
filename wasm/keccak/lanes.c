#include "keccak/keccak.h"

#if KECCAK_LANES == 1

void keccak_permute_lanes(keccak_lanes *states) { keccak_permute((uint64_t *)states->words); }

#else

// The state is larger than the register file. Compilers that try to hold it there spill far more
// than the one load and store for each use that volatile insists on.
typedef vec64 word;
typedef volatile vec64 stored_word;
#define rotate vec64_rotate

// LLVM would keep the address of each stored word for reading it back, and V8 would spill those.
VEC_INLINE const stored_word *afresh(const stored_word *state) {
  __asm__("" : "+r"(state));
  return state;
}

#include "keccak/round.h"

// The state moves between the two halves of `states`, and an even number of rounds brings it back.
void keccak_permute_lanes(keccak_lanes *states) {
  stored_word *from = (stored_word *)states->words, *to = states->scratch;
  const uintptr_t both = (uintptr_t)from + (uintptr_t)to;
  word parity[5];
  column_parities(parity, from);
#pragma GCC unroll 1
  for (int round = 0; round < KECCAK_ROUNDS; round++) {
    keccak_round(to, from, parity, keccak_round_constants[round]);
    // A plain swap leaves Node 20's loop check on a 32-byte boundary, which costs Skylake a fifth.
    from = (stored_word *)(both - (uintptr_t)from);
    to = (stored_word *)(both - (uintptr_t)to);
  }
}

#endif
