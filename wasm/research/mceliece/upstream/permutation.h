// The parts of PQClean's Classic McEliece that are the same in every size. Both take constant time.
#ifndef CONCLAVE_MCELIECE_PERMUTATION_H
#define CONCLAVE_MCELIECE_PERMUTATION_H

#include <stdint.h>

// For keys below 2^63.
void permutation_sort(uint64_t *keys, uint32_t count);

// The settings of the Beneš network for a permutation of 2^m positions.
void permutation_control_bits(uint8_t *control, const int16_t *permutation, uint32_t m);

#endif
