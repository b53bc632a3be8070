// Finds where secret draws fall in a Gaussian's table. Every back end reads the whole table for
// every draw, and all give the same answers.
#ifndef CONCLAVE_RING_SEARCH_H
#define CONCLAVE_RING_SEARCH_H

#include "research/ring/gaussian.h"
#include "vector/vector.h"

#define SEARCH_BATCH 64

#if VEC64_LANES > 1

// Levels 0 to 8 of a binary tree have 1, 2, 4, ... 256 nodes, in rows of 16.
#define SEARCH_MAX_ROWS (1 + 1 + 1 + 1 + 1 + 2 + 4 + 8 + 16)

// Block j of a row holds byte j of each of its entries.
typedef struct {
  _Alignas(16) uint8_t blocks[16][16];
} search_row;

typedef struct {
  uint32_t levels, row_counts[9];
  search_row rows[SEARCH_MAX_ROWS];
} table_search;

#else

typedef struct {
  const gaussian_table *table;
} table_search;

#endif

// The result is public, and the table must outlive it.
void search_init(table_search *search, const gaussian_table *table);

// Counts the entries above each draw. Draw i has the low 63 bits of word i as its low half, and
// those of word SEARCH_BATCH + i as its high half.
void search_count_above(uint32_t counts[SEARCH_BATCH], const table_search *search,
                        const uint64_t words[2 * SEARCH_BATCH]);

#endif
