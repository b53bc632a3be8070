// Round5's matrices, with entries modulo 2^16.
#ifndef CONCLAVE_ROUND5_MATRIX_H
#define CONCLAVE_ROUND5_MATRIX_H

#include <stdint.h>

#define ROUND5_MAX_D 1186
// Room for a column in whole pairs of vectors.
#define ROUND5_PADDED_D 1216
#define ROUND5_MAX_WIDTH 8
// How many random entries A is cut from.
#define ROUND5_POOL 2048

typedef struct {
  int seed_bytes; // κ/8, of every seed, the message and the shared secret
  uint32_t rate;  // of the SHAKE that does all hashing
  int d;
  int weight; // h, of each column of a secret
  int width;  // n̄ and m̄
  int q_bits, p_bits, t_bits, b_bits;
} round5_parameters;

// A matrix of d rows, by its columns. In a secret, all other entries are zero.
typedef struct {
  _Alignas(32) int16_t columns[ROUND5_MAX_WIDTH][ROUND5_PADDED_D];
} round5_matrix;

// The public A, of d rows and columns, for τ = 2: each row is a window on one cyclic sequence.
typedef struct {
  int16_t pool[ROUND5_POOL + ROUND5_PADDED_D];
  uint16_t row_starts[ROUND5_MAX_D];
} round5_square;

// sample.c

void round5_sample_square(const round5_parameters *set, round5_square *a, const uint8_t *seed);
// Each column has as many 1s as -1s.
void round5_sample_secret(const round5_parameters *set, round5_matrix *secret, const uint8_t *seed);

// matrix.c

// One row times a secret, with an entry for each of ROUND5_MAX_WIDTH columns.
void round5_row_times(const round5_parameters *set, int16_t product[ROUND5_MAX_WIDTH],
                      const int16_t *row, const round5_matrix *secret);
// The transpose of A times a secret.
void round5_transpose_times(const round5_parameters *set, round5_matrix *product,
                            const round5_square *a, const round5_matrix *secret);

#endif
