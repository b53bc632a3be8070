#include "research/ring/search.h"

#include "vector/bytes.h"
#include "vector/words.h"

#if VEC64_LANES > 1

// A binary search in each byte lane. A lane's node is picked from its row by a shuffle, which takes
// the same time for any index, so one step serves 16 entries where a scan would need 16 steps.

#define UNROLLED _Pragma("GCC unroll 16")

// Moves each byte down by 128, so that signed comparisons keep their order.
#define SIGNED_BYTES UINT64_C(0x8080808080808080)

static void place_entry(search_row *row, size_t node, uint64_t low, uint64_t high) {
  UNROLLED for (size_t j = 0; j < 8; j++) {
    row->blocks[j][node] = (uint8_t)((low ^ SIGNED_BYTES) >> 8 * j);
    row->blocks[8 + j][node] = (uint8_t)((high ^ SIGNED_BYTES) >> 8 * j);
  }
}

// Each level decides one bit of the count, from the top. A count is at least m if entry m - 1 is
// above the draw, and node i asks that of the m whose earlier bits are i and whose last set bit is
// this one. Past the table's end an entry is zero, which is above no draw.
OUT_OF_LINE void search_init(table_search *search, const gaussian_table *table) {
  search_row *row = search->rows;
  search->levels = 32 - (uint32_t)__builtin_clz(table->count);
  for (uint32_t level = 0; level < search->levels; level++) {
    const uint32_t bit = 1u << (search->levels - 1 - level);
    search->row_counts[level] = 0;
    for (uint32_t m = bit; m <= table->count; row++, search->row_counts[level]++) {
      memset(row, (uint8_t)SIGNED_BYTES, sizeof *row);
      for (size_t node = 0; node < 16 && m <= table->count; node++, m += 2 * bit) {
        place_entry(row, node, table->entries[m - 1].low, table->entries[m - 1].high);
      }
    }
  }
}

// Vector j gets byte j of each of VEC_BYTES halves.
VEC_INLINE void split_into_bytes(vec bytes[8], const uint64_t *words) {
  UNROLLED for (size_t i = 0; i < 8; i++) {
    bytes[i] = (vec)(((vec64)vec_load_blocks(words + 2 * i, 128) & INT64_MAX) ^ SIGNED_BYTES);
  }
  // A round rotates the 7 bits of a byte's position by one.
  UNROLLED for (int round = 0; round < 4; round++) {
    const vec from[8] = {bytes[0], bytes[1], bytes[2], bytes[3],
                         bytes[4], bytes[5], bytes[6], bytes[7]};
    UNROLLED for (size_t i = 0; i < 4; i++) {
      bytes[2 * i] = vec_zip_low8(from[i], from[i + 4]);
      bytes[2 * i + 1] = vec_zip_high8(from[i], from[i + 4]);
    }
  }
}

// All ones where the node is in this row, and its entry is above the draw.
VEC_INLINE vec is_above(const search_row *row, vec nodes, const vec draws[16]) {
  static const uint8_t ones[16] = {255, 255, 255, 255, 255, 255, 255, 255,
                                   255, 255, 255, 255, 255, 255, 255, 255};
  vec above = vec_splat8(0);
  UNROLLED for (size_t j = 0; j < 16; j++) {
    // A mask is -1, so a difference of zero leaves it as the lower bytes decided.
    above = vec_greater8(vec_sub_saturating8(vec_look_up8(row->blocks[j], nodes), draws[j]), above);
  }
  return vec_and(above, vec_look_up8(ones, nodes));
}

// Each count is low + 256·high.
VEC_INLINE void store_counts(uint32_t *counts, vec low, vec high) {
  const vec zero = vec_splat8(0);
  const vec lows[2] = {vec_zip_low8(low, zero), vec_zip_high8(low, zero)};
  const vec highs[2] = {vec_zip_low8(high, zero), vec_zip_high8(high, zero)};
  UNROLLED for (size_t half = 0; half < 2; half++) {
    vec_store_blocks(counts + 8 * half, 64, vec_zip_low8(lows[half], highs[half]));
    vec_store_blocks(counts + 8 * half + 4, 64, vec_zip_high8(lows[half], highs[half]));
  }
}

OUT_OF_LINE void search_count_above(uint32_t counts[SEARCH_BATCH], const table_search *search,
                                    const uint64_t words[2 * SEARCH_BATCH]) {
  const vec zero = vec_splat8(0), row_length = vec_splat8(16);
  vec draws[16];
  for (size_t first = 0; first < SEARCH_BATCH; first += VEC_BYTES) {
    split_into_bytes(draws, words + first);
    split_into_bytes(draws + 8, words + SEARCH_BATCH + first);
    const search_row *row = search->rows;
    vec nodes = zero, parents = zero;
    for (uint32_t level = 0; level < search->levels; level++) {
      vec above = zero, in_row = nodes;
      for (const search_row *end = row + search->row_counts[level]; row < end; row++) {
        above = vec_or(above, is_above(row, in_row, draws));
        in_row = vec_sub8(in_row, row_length);
      }
      parents = nodes;
      nodes = vec_sub8(vec_add8(nodes, nodes), above);
    }
    // A ninth level pushes the first bit out of the lane.
    store_counts(counts + first, nodes, vec_sub8(zero, vec_greater8(zero, parents)));
  }
  secret_wipe(draws, sizeof draws);
}

#else

// Draws that share one pass over the table.
#define IN_FLIGHT 4

void search_init(table_search *search, const gaussian_table *table) { search->table = table; }

OUT_OF_LINE void search_count_above(uint32_t counts[SEARCH_BATCH], const table_search *search,
                                    const uint64_t words[2 * SEARCH_BATCH]) {
  const gaussian_table *table = search->table;
  for (size_t first = 0; first < SEARCH_BATCH; first += IN_FLIGHT) {
    uint64_t low[IN_FLIGHT], high[IN_FLIGHT], count[IN_FLIGHT];
    for (size_t v = 0; v < IN_FLIGHT; v++) {
      low[v] = words[first + v] & INT64_MAX;
      high[v] = words[SEARCH_BATCH + first + v] & INT64_MAX;
      count[v] = 0;
    }
    for (size_t k = 0, end = table->count; k < end; k++) {
      const uint64_t entry_low = table->entries[k].low, entry_high = table->entries[k].high;
#pragma GCC unroll 4
      for (size_t v = 0; v < IN_FLIGHT; v++) {
        // A mask is -1, so subtracting it adds the borrow, and then the count.
        count[v] -= vec64_below(high[v], entry_high - vec64_below(low[v], entry_low));
      }
    }
    for (size_t v = 0; v < IN_FLIGHT; v++) {
      counts[first + v] = (uint32_t)count[v];
    }
  }
}

#endif
