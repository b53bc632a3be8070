// A sorting network: which places it compares depends only on how many values there are.
#ifndef CONCLAVE_SORT_H
#define CONCLAVE_SORT_H

#include <stdint.h>

#define SORT_CAPACITY 1024

typedef struct {
  _Alignas(32) int32_t values[SORT_CAPACITY];
} sort_buffer;

// Sorts the first `count` values as signed numbers, and gives the low 16 bits of each, in ascending
// order of the values. The buffer is left in no useful order, for the caller to wipe.
void sort_low_halves(int16_t *sorted, sort_buffer *buffer, int count);

#endif
