// Seven tries in ten have no systematic form. The leftmost columns decide that, so only they are
// built and reduced until a try succeeds.
#include "research/mceliece/matrix.h"

// The semi-systematic form takes its last μ pivots from ν columns.
#define MU 32
#define NU 64

static vec64 *row_at(check_matrix *matrix, uint32_t row) {
  return matrix->rows + row * matrix->width;
}

static uint32_t bit_at(const vec64 *row, uint32_t column) {
  return ((const uint8_t *)row)[column / 8] >> column % 8 & 1;
}

// Row i·m + k is plane k of α^i / g(α), where α is an entry of the ordering with its bits reversed.
OUT_OF_LINE static void fill(const mceliece_code *code, check_matrix *matrix, uint32_t columns,
                             const int16_t *ordering, const uint16_t *goppa) {
  const uint32_t m = code->m, width = matrix->width = blocks_for(columns);
  for (uint32_t word = 0; word < width * VEC64_LANES; word++) {
    for (uint32_t k = 0; k < m; k++) {
      uint64_t bits = 0;
      for (uint32_t i = 0; i < 64; i++) {
        bits |= (uint64_t)(ordering[64 * word + i] >> (m - 1 - k) & 1) << i;
      }
      uint8_t *plane = (uint8_t *)&matrix->support[word / VEC64_LANES].planes[k];
      memcpy(plane + word % VEC64_LANES * sizeof bits, &bits, sizeof bits);
    }
  }
  field_evaluate(code, matrix->terms, goppa, matrix->support, width);
  field_invert(m, matrix->terms, width);
  for (uint32_t i = 0; i < code->t; i++) {
    for (uint32_t block = 0; block < width; block++) {
      field_block *term = &matrix->terms[block];
      for (uint32_t k = 0; k < m; k++) {
        row_at(matrix, i * m + k)[block] = term->planes[k];
      }
      field_multiply(m, term, term, &matrix->support[block]);
    }
  }
}

VEC_INLINE void add_row_if(vec64 *restrict to, const vec64 *restrict from, uint32_t first,
                           uint32_t end, uint32_t bit) {
  const vec64 mask = spread_bit(bit);
  for (uint32_t block = first; block < end; block++) {
    to[block] ^= from[block] & mask;
  }
}

// Makes the diagonal entry one if any row from there down allows it, and clears its column in the
// other rows from `first_row`. Earlier columns must be done. Whether it can is public: a try that
// fails is thrown away.
OUT_OF_LINE static bool eliminate(check_matrix *matrix, uint32_t rows, uint32_t column,
                                  uint32_t first_row) {
  const uint32_t first = column / BLOCK_BITS, end = matrix->width;
  vec64 *pivot = row_at(matrix, column);
  uint32_t found = bit_at(pivot, column);
  for (uint32_t i = column + 1; i < rows; i++) {
    const vec64 *row = row_at(matrix, i);
    add_row_if(pivot, row, first, end, ~found);
    found ^= ~found & bit_at(row, column);
  }
  secret_declassify(&found, sizeof found);
  if (!found) {
    return false;
  }
  for (uint32_t i = first_row; i < rows; i++) {
    if (i != column) {
      vec64 *row = row_at(matrix, i);
      add_row_if(row, pivot, first, end, bit_at(row, column));
    }
  }
  return true;
}

static uint64_t mask_if_any(uint64_t bits) {
  return (uint64_t)(int64_t)(int32_t)secret_mask_if_nonzero((uint32_t)(bits | bits >> 32));
}

// Finds the pivots of the μ × ν block at (corner, corner), and swaps each one's column forward.
static bool move_pivots_forward(check_matrix *matrix, uint32_t corner, uint64_t *pivots,
                                int16_t *ordering) {
  uint64_t block[MU] = {0};
  for (uint32_t i = 0; i < MU; i++) {
    for (uint32_t j = 0; j < NU; j++) {
      block[i] |= (uint64_t)bit_at(row_at(matrix, corner + i), corner + j) << j;
    }
  }
  *pivots = 0;
  for (uint32_t i = 0; i < MU; i++) {
    uint64_t occupied = 0;
    for (uint32_t j = i; j < MU; j++) {
      occupied |= block[j];
    }
    uint64_t has_rank = mask_if_any(occupied);
    secret_declassify(&has_rank, sizeof has_rank); // as in eliminate
    if (!has_rank) {
      return false;
    }
    const uint64_t pivot = occupied & (0 - occupied);
    *pivots |= pivot;
    for (uint32_t j = i + 1; j < MU; j++) {
      block[i] ^= block[j] & ~mask_if_any(block[i] & pivot);
    }
    for (uint32_t j = i + 1; j < MU; j++) {
      block[j] ^= block[i] & mask_if_any(block[j] & pivot);
    }
    int16_t *columns = ordering + corner;
    for (uint32_t j = i + 1; j < NU; j++) {
      const int16_t difference = (columns[i] ^ columns[j]) & (int16_t)mask_if_any(pivot >> j & 1);
      columns[i] ^= difference;
      columns[j] ^= difference;
    }
  }
  return true;
}

bool matrix_find_pivots(const mceliece_code *code, bool semi_systematic, check_matrix *matrix,
                        uint64_t *pivots, int16_t *ordering, const uint16_t *goppa) {
  const uint32_t rows = code->m * code->t;
  const uint32_t diagonal = semi_systematic ? rows - MU : rows;
  fill(code, matrix, semi_systematic ? diagonal + NU : rows, ordering, goppa);
  for (uint32_t column = 0; column < diagonal; column++) {
    if (!eliminate(matrix, rows, column, column)) {
      return false;
    }
  }
  *pivots = ((uint64_t)1 << MU) - 1;
  return !semi_systematic || move_pivots_forward(matrix, diagonal, pivots, ordering);
}

void matrix_write_public_key(const mceliece_code *code, check_matrix *matrix, uint8_t *public_key,
                             const int16_t *ordering, const uint16_t *goppa) {
  const uint32_t rows = code->m * code->t, shift = rows % 8;
  const uint32_t row_bytes = MCELIECE_ROW_BYTES(code->m, code->n, code->t);
  fill(code, matrix, code->n, ordering, goppa);
  for (uint32_t column = 0; column < rows; column++) {
    eliminate(matrix, rows, column, 0);
  }
  for (uint32_t row = 0; row < rows; row++) {
    const uint8_t *from = (const uint8_t *)row_at(matrix, row) + rows / 8;
    uint8_t *to = public_key + row * row_bytes;
    for (uint32_t i = 0; i + 1 < row_bytes; i++) {
      to[i] = (uint8_t)((from[i] | from[i + 1] << 8) >> shift);
    }
    to[row_bytes - 1] = from[row_bytes - 1] >> shift;
  }
  secret_declassify(public_key, rows * row_bytes);
}
