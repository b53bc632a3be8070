// Encrypts 16 blocks in each 64-bit lane at once. A word holds one bit of one row of the state:
// its bit 16·c + b belongs to column c of block b. So ShiftRows rotates whole words, and MixColumns
// only adds them.
#include "common/secret.h"
#include "research/aes/aes.h"
#include "vector/vector.h"

typedef vec64 plane;
#include "research/aes/sbox.h"

#define ROWS 4
#define COLUMNS 4
#define PLANES (8 * ROWS)
#define LANE_BLOCKS 16
#define BATCH_WORDS (COLUMNS * LANE_BLOCKS * VEC64_LANES)

// Plane 8·r + k has bit k of row r.
typedef union {
  plane planes[PLANES];
  uint64_t lanes[PLANES][VEC64_LANES];
  uint32_t halves[PLANES][VEC64_LANES][2];
} batch;

// Repeats each bit of the key for all blocks. The S-box's constant, which MixColumns leaves as it
// is, goes into the round keys that follow it.
static void spread_key(uint64_t spread[AES_ROUNDS + 1][PLANES], const aes_key *key) {
  for (int round = 0; round <= AES_ROUNDS; round++) {
    for (int k = 0; k < 8; k++) {
      const uint64_t both = k < 4 ? key->rounds[round].low : key->rounds[round].high;
      const uint64_t constant = round > 0 && 0x63 >> k & 1 ? UINT64_MAX : 0;
      for (int row = 0; row < ROWS; row++) {
        const uint64_t four_apart = both >> (16 * (k % 4) + row) & 0x1111;
        const uint64_t sixteen_apart = four_apart * 0x001001001001 & 0x0001000100010001;
        spread[round][8 * row + k] = sixteen_apart * 0xffff ^ constant;
      }
    }
  }
}

// The counter is the last row of the last column.
static void start(batch *state, int first_block, const uint64_t key[PLANES]) {
  static const uint16_t counting[4] = {0xaaaa, 0xcccc, 0xf0f0, 0xff00};
  for (int i = 0; i < PLANES; i++) {
    state->planes[i] = (plane){0} ^ key[i];
  }
  for (int lane = 0; lane < VEC64_LANES; lane++) {
    const int block = first_block + LANE_BLOCKS * lane;
    for (int k = 0; k < 8; k++) {
      const uint64_t bits = k < 4 ? counting[k] : (uint64_t)(block >> k & 1) * 0xffff;
      state->lanes[8 * (ROWS - 1) + k][lane] ^= bits << LANE_BLOCKS * (COLUMNS - 1);
    }
  }
}

OUT_OF_LINE static void substitute_and_shift(batch *state) {
#pragma GCC unroll 1
  for (int row = 0; row < ROWS; row++) {
    plane bits[8], *stored = state->planes + 8 * row;
    const int turn = LANE_BLOCKS * row;
    UNROLLED for (int k = 0; k < 8; k++) { bits[k] = stored[k]; }
    substitute(bits);
    UNROLLED for (int k = 0; k < 8; k++) { stored[k] = bits[k] >> turn | bits[k] << (-turn & 63); }
  }
}

// With p[r] = s[r] + s[r + 1], row r gains 2·p[r] and the sum of all rows. Doubling moves each bit
// up, and brings the top one back in bits 0, 1, 3 and 4.
OUT_OF_LINE static void mix_and_add(batch *state, const uint64_t key[PLANES]) {
  plane *s = state->planes, top[ROWS], below[ROWS] = {0};
  UNROLLED for (int row = 0; row < ROWS; row++) {
    top[row] = s[8 * row + 7] ^ s[8 * ((row + 1) % ROWS) + 7];
  }
  UNROLLED for (int k = 0; k < 8; k++) {
    const plane bits[ROWS] = {s[k], s[8 + k], s[16 + k], s[24 + k]};
    const plane all = (bits[0] ^ bits[1]) ^ (bits[2] ^ bits[3]);
    UNROLLED for (int row = 0; row < ROWS; row++) {
      const plane doubled = below[row] ^ (top[row] & (0x1b >> k & 1 ? UINT64_MAX : 0));
      s[8 * row + k] = bits[row] ^ all ^ doubled ^ key[8 * row + k];
      below[row] = bits[row] ^ bits[(row + 1) % ROWS];
    }
  }
}

// In each 32-bit half of a word, bit j of plane i changes places with bit i of plane j.
static void transpose(batch *state) {
  uint64_t mask = 0x0000ffff0000ffff;
  for (int distance = 16; distance > 0; distance >>= 1, mask ^= mask << distance) {
    for (int i = 0; i < PLANES; i = (i + distance + 1) & ~distance) {
      plane *low = &state->planes[i], *high = low + distance;
      const plane difference = (*low >> distance ^ *high) & mask;
      *high ^= difference;
      *low ^= difference << distance;
    }
  }
}

OUT_OF_LINE void aes_counter_stream(uint32_t *words, int count, const uint8_t key[32]) {
  struct {
    batch state;
    aes_key key;
    uint64_t spread[AES_ROUNDS + 1][PLANES];
  } work;
  aes_expand_key(&work.key, key);
  spread_key(work.spread, &work.key);

  for (int done = 0; done < count; done += BATCH_WORDS) {
    start(&work.state, done / COLUMNS, work.spread[0]);
    for (int round = 1; round < AES_ROUNDS; round++) {
      substitute_and_shift(&work.state);
      mix_and_add(&work.state, work.spread[round]);
    }
    substitute_and_shift(&work.state);
    for (int i = 0; i < PLANES; i++) {
      work.state.planes[i] ^= work.spread[AES_ROUNDS][i];
    }

    transpose(&work.state);
    const unsigned wanted = (unsigned)(count - done < BATCH_WORDS ? count - done : BATCH_WORDS);
    for (unsigned i = 0; i < wanted; i++) {
      const unsigned block = i / COLUMNS, bit = i % COLUMNS * LANE_BLOCKS + block % LANE_BLOCKS;
      words[done + (int)i] = work.state.halves[bit % 32][block / LANE_BLOCKS][bit / 32];
    }
  }
  secret_wipe(&work, sizeof work);
}
