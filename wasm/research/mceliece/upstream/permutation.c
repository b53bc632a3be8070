#include "research/mceliece/upstream/permutation.h"

#include <mceliece348864/clean/crypto_int16.c>
#include <mceliece348864/clean/crypto_int32.c>
#include <mceliece348864/clean/uint64_sort.h>

// Last, because it leaves one-letter macros defined.
#include <mceliece348864/clean/controlbits.c>

void permutation_sort(uint64_t *keys, uint32_t count) { uint64_sort(keys, count); }

void permutation_control_bits(uint8_t *control, const int16_t *permutation, uint32_t m) {
  controlbitsfrompermutation(control, permutation, m, 1 << m);
}
