// The Melas code with which Three Bears corrects up to two wrong bits. A word has one bit in each
// element: first the message, and then the check bits.
#ifndef CONCLAVE_THREE_BEARS_MELAS_H
#define CONCLAVE_THREE_BEARS_MELAS_H

#include <stdint.h>

#define MELAS_MESSAGE_BITS 256
#define MELAS_CHECK_BITS 18
#define MELAS_WORD_BITS (MELAS_MESSAGE_BITS + MELAS_CHECK_BITS)

void melas_append_check(int16_t word[MELAS_WORD_BITS]);

// With more than two wrong bits, the word is left wrong in some way.
void melas_correct(int16_t word[MELAS_WORD_BITS]);

#endif
