// FixedWeight and Encode.
#include "keccak/sha3.h"
#include "research/mceliece/field.h"

#define GROUP_WORDS 16

static uint64_t mask_if_equal(uint32_t a, uint32_t b) {
  return (uint64_t)(int64_t)(int32_t)secret_barrier(0u - (((a ^ b) - 1) >> 31));
}

// Touches every word. Choosing a word within a group, and then the group, needs few masks.
static void set_bit(bit_string *bits, uint32_t n, uint32_t position) {
  union {
    uint64_t words[GROUP_WORDS];
    vec64 blocks[GROUP_WORDS / VEC64_LANES];
  } group;
  const uint64_t bit = (uint64_t)1 << (position & 63);
  for (uint32_t i = 0; i < GROUP_WORDS; i++) {
    group.words[i] = bit & mask_if_equal(i, position >> 6 & (GROUP_WORDS - 1));
  }
  vec64 *to = bits->blocks;
  for (uint32_t first = 0; first < n; first += 64 * GROUP_WORDS) {
    const uint64_t chosen = mask_if_equal(first, position & ~(64u * GROUP_WORDS - 1));
    for (size_t i = 0; i < GROUP_WORDS / VEC64_LANES; i++) {
      *to++ |= group.blocks[i] & chosen;
    }
  }
}

static uint32_t candidate_count(const mceliece_code *code) {
  return code->n == 1u << code->m ? code->t : 2 * code->t;
}

// What is declassified concerns only candidates and tries that are thrown away.
OUT_OF_LINE bool mceliece_try_error(const mceliece_code *code, bit_string *error,
                                    const uint8_t *random) {
  uint32_t placed = 0;
  memset(error, 0, sizeof *error);
  for (uint32_t i = 0; i < candidate_count(code) && placed < code->t; i++) {
    uint16_t position;
    field_load(&position, random + 2 * i, 1, code->m);
    bool in_range = position < code->n;
    secret_declassify(&in_range, sizeof in_range);
    if (in_range) {
      set_bit(error, code->n, position);
      placed++;
    }
  }
  // Too few positions and a repeated one both show in the weight.
  bool complete = bit_string_weight(error) == code->t;
  secret_declassify(&complete, sizeof complete);
  return complete;
}

OUT_OF_LINE void mceliece_sample_error(const mceliece_code *code, bit_string *error,
                                       const uint8_t coins[MCELIECE_SEED_BYTES]) {
  struct {
    sponge stream;
    uint8_t random[4 * MCELIECE_MAX_T];
  } secrets;
  sponge_init(&secrets.stream, SHAKE256_RATE);
  sponge_absorb(&secrets.stream, coins, MCELIECE_SEED_BYTES);
  sponge_finish(&secrets.stream, SHAKE_SUFFIX);
  do {
    sponge_squeeze(&secrets.stream, secrets.random, 2 * candidate_count(code));
  } while (!mceliece_try_error(code, error, secrets.random));
  secret_wipe(&secrets, sizeof secrets);
}

bool mceliece_is_public_key(const mceliece_code *code, const uint8_t *public_key) {
  const uint32_t rows = code->m * code->t, used_bits = (code->n - rows) % 8;
  const size_t row_bytes = MCELIECE_ROW_BYTES(code->m, code->n, code->t);
  uint32_t padding = 0;
  for (size_t row = 1; used_bits > 0 && row <= rows; row++) {
    padding |= public_key[row * row_bytes - 1] >> used_bits;
  }
  return padding == 0;
}

VEC_INLINE vec64 load_block(const uint8_t *bytes) {
  vec64 block;
  memcpy(&block, bytes, sizeof block);
  return block;
}

// (I | T)·e, eight rows of T at a time, so that they share each load of e.
OUT_OF_LINE void mceliece_encode(const mceliece_code *code, uint8_t *syndrome,
                                 const uint8_t *public_key, const bit_string *error) {
  const uint32_t rows = code->m * code->t;
  const size_t row_bytes = MCELIECE_ROW_BYTES(code->m, code->n, code->t);
  const size_t whole_blocks = row_bytes / sizeof(vec64), spare = row_bytes % sizeof(vec64);

  // The part of e that meets T. The zeros beyond n cover the last read where there is a shift.
  bit_string tail;
  const uint8_t *from = error->bytes + rows / 8;
  if (rows % 8 == 0) {
    memcpy(tail.bytes, from, row_bytes);
  } else {
    for (size_t i = 0; i < row_bytes; i++) {
      tail.bytes[i] = (uint8_t)((from[i] | from[i + 1] << 8) >> rows % 8);
    }
  }
  // A row's last load ends with the row, so it overlaps bytes that are already counted.
  uint8_t ending[sizeof(vec64)] = {0};
  memcpy(ending + sizeof ending - spare, tail.bytes + row_bytes - spare, spare);

  for (uint32_t first = 0; first < rows; first += 8) {
    const uint32_t count = rows - first < 8 ? rows - first : 8;
    const uint8_t *row[8];
    vec64 sums[8];
    UNROLLED for (uint32_t i = 0; i < 8; i++) {
      row[i] = public_key + (first + (i < count ? i : 0)) * row_bytes;
      sums[i] = load_block(row[i] + row_bytes - sizeof ending) & load_block(ending);
    }
    for (size_t block = 0; block < whole_blocks; block++) {
      UNROLLED for (size_t i = 0; i < 8; i++) {
        sums[i] ^= load_block(row[i] + block * sizeof(vec64)) & tail.blocks[block];
      }
    }
    uint32_t bits = error->bytes[first / 8];
    UNROLLED for (uint32_t i = 0; i < 8; i++) { bits ^= block_parity(sums[i]) << i; }
    syndrome[first / 8] = (uint8_t)(bits & ((1u << count) - 1));
  }
  secret_wipe(&tail, sizeof tail);
  secret_wipe(ending, sizeof ending);
}
