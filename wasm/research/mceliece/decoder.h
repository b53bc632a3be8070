// Decode before its checks. A KEM must use mceliece_decode, which adds them.
#ifndef CONCLAVE_MCELIECE_DECODER_H
#define CONCLAVE_MCELIECE_DECODER_H

#include "research/mceliece/field.h"

// Its owner wipes it.
typedef struct {
  field_block support[MAX_BLOCKS];
  field_block weights[MCELIECE_MAX_M * MCELIECE_MAX_T / BLOCK_BITS + 1]; // 1 / g, for the syndrome
  field_block terms[MAX_BLOCKS];
  bit_string word;
  uint16_t goppa[MCELIECE_MAX_T + 1];
  uint16_t locator[MCELIECE_MAX_T + 1];
  uint16_t sums[2 * MCELIECE_MAX_T];
} decoder;

// Marks the roots of the locator that Berlekamp-Massey finds. It never fails: a syndrome that does
// not decode gives a few roots, and often none.
void decoder_locate(const mceliece_code *code, decoder *work, bit_string *error,
                    const uint8_t *syndrome, const uint8_t *secret_key);

#endif
