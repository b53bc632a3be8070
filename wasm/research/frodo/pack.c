// Eight entries fill `bits` bytes. The first four lie in the word that starts those bytes, and the
// last four in the word that ends them. At 15 bits the two words share a byte.
#include "research/frodo/pack.h"

#include <string.h>

#include "vector/vector.h"

#define WORD_BYTES 8

static uint64_t load_big_endian(const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, WORD_BYTES);
  return __builtin_bswap64(word);
}

static void store_big_endian(uint8_t *bytes, uint64_t word) {
  word = __builtin_bswap64(word);
  memcpy(bytes, &word, WORD_BYTES);
}

static uint64_t join_four(const int16_t *entries, int bits) {
  uint64_t fields = 0;
  for (int i = 0; i < 4; i++) {
    fields = fields << bits | ((uint32_t)entries[i] & ((1u << bits) - 1));
  }
  return fields;
}

static void split_four(int16_t *entries, uint64_t fields, int bits) {
  for (int i = 3; i >= 0; i--, fields >>= bits) {
    entries[i] = (int16_t)fields;
  }
}

OUT_OF_LINE void frodo_pack(uint8_t *bytes, const int16_t *entries, int count, int bits) {
  for (int i = 0; i < count; i += 8, bytes += bits) {
    const uint64_t first = join_four(entries + i, bits), last = join_four(entries + i + 4, bits);
    store_big_endian(bytes, first << (64 - 4 * bits));
    // In two steps, because C has no shift by 64.
    store_big_endian(bytes + bits - WORD_BYTES, first << 2 * bits << 2 * bits | last);
  }
}

OUT_OF_LINE void frodo_unpack(int16_t *entries, const uint8_t *bytes, int count, int bits) {
  for (int i = 0; i < count; i += 8, bytes += bits) {
    split_four(entries + i, load_big_endian(bytes) >> (64 - 4 * bits), bits);
    split_four(entries + i + 4, load_big_endian(bytes + bits - WORD_BYTES), bits);
  }
}
