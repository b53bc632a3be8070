// Four coefficients fill one 64-bit word. Two steps close or open the gaps between their fields:
// one within each half of the word, and one between the halves.
#include "research/pow2/pack.h"

#include <string.h>

#include "vector/vector.h"

#define WORD_BYTES 8

// The first field in each half of a word.
static uint64_t even_fields(int bits) { return (((uint64_t)1 << bits) - 1) * 0x100000001; }

OUT_OF_LINE void pow2_pack(uint8_t *bytes, const int16_t *coefficients, int count, int bits) {
  const uint8_t *end = bytes + POW2_PACKED_BYTES(count, bits);
  const uint64_t even = even_fields(bits);
  uint64_t pending = 0;
  int pending_bits = 0; // 0 or 4
  for (int i = 0; i < count; i += 4) {
    uint64_t word;
    memcpy(&word, coefficients + i, WORD_BYTES);
    uint64_t pairs = (word & even) | (word >> 16 & even) << bits;
    pending |= ((uint32_t)pairs | pairs >> 32 << 2 * bits) << pending_bits;
    pending_bits += 4 * bits;

    if (end - bytes >= WORD_BYTES) {
      memcpy(bytes, &pending, WORD_BYTES);
    } else {
      for (int k = 0; k < end - bytes; k++) {
        bytes[k] = (uint8_t)(pending >> 8 * k);
      }
    }
    bytes += pending_bits >> 3;
    pending >>= pending_bits & ~7;
    pending_bits &= 7;
  }
}

VEC_INLINE void spread(int16_t *four, const uint8_t *bytes, int skipped_bits, int bits) {
  const uint64_t even = even_fields(bits);
  uint64_t fields;
  memcpy(&fields, bytes, WORD_BYTES);
  fields >>= skipped_bits;
  uint64_t pairs = (uint32_t)fields | fields >> 2 * bits << 32;
  uint64_t word = (pairs & even) | (pairs >> bits & even) << 16;
  memcpy(four, &word, WORD_BYTES);
}

OUT_OF_LINE void pow2_unpack(int16_t *coefficients, const uint8_t *bytes, int count, int bits) {
  const int last_word = POW2_PACKED_BYTES(count, bits) - WORD_BYTES;
  int i = 0;
  for (int at = 0; at + bits <= last_word; at += bits, i += 8) {
    spread(coefficients + i, bytes + at, 0, bits);
    spread(coefficients + i + 4, bytes + at + (bits >> 1), 4 * (bits & 1), bits);
  }
  // Near the end, a load starts early so as to stay inside the string.
  for (; i < count; i += 4) {
    int at = i * bits >> 3 < last_word ? i * bits >> 3 : last_word;
    spread(coefficients + i, bytes + at, i * bits - 8 * at, bits);
  }
}
