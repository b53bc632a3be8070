// FrodoKEM's matrix products. Matrices are stored row by row, and entries wrap modulo 2^16, which q
// divides. A wide matrix has FRODO_NBAR rows of n entries, and n is a multiple of 16.
#ifndef CONCLAVE_FRODO_MATRIX_H
#define CONCLAVE_FRODO_MATRIX_H

#include <stdint.h>

#define FRODO_NBAR 8 // both n̄ and m̄
#define FRODO_MAX_N 1344
#define FRODO_SEED_A_BYTES 16

// sum += left · rightᵀ, where `left` has `rows` rows of n entries and `right` is wide.
void frodo_add_product(int16_t *sum, const int16_t *left, int rows, const int16_t *right, int n);

// These two expand the n × n matrix A from its seed, a few rows at a time.

// sum += A · rightᵀ, where `right` is wide.
void frodo_add_a_times(int16_t *sum, const uint8_t *seed, const int16_t *right, int n);

// sum += left · A, where `sum` and `left` are wide.
void frodo_add_times_a(int16_t *sum, const int16_t *left, const uint8_t *seed, int n);

#endif
