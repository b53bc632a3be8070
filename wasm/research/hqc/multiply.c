#include "research/hqc/multiply.h"

#include <stddef.h>

#include "research/mac/carryless.h"

#define MAX_WORDS (HQC_MAX_N / 64 + 1)

// Writes 2·words words. Each level takes 4·ceil(words / 2) words of `spare`.
static void karatsuba(uint64_t *restrict product, const uint64_t *a, const uint64_t *b,
                      size_t words, uint64_t *restrict spare) {
  if (words == 1) {
    carryless_64(product, a[0], b[0]);
    return;
  }
  const size_t high = words / 2, low = words - high;
  uint64_t *a_sum = spare, *b_sum = spare + low, *middle = spare + 2 * low;
  for (size_t i = 0; i < low; i++) {
    a_sum[i] = a[i] ^ (i < high ? a[low + i] : 0);
    b_sum[i] = b[i] ^ (i < high ? b[low + i] : 0);
  }
  karatsuba(middle, a_sum, b_sum, low, spare + 4 * low);
  karatsuba(product, a, b, low, spare + 4 * low);
  karatsuba(product + 2 * low, a + low, b + low, high, spare + 4 * low);
  for (size_t i = 0; i < 2 * low; i++) {
    middle[i] ^= product[i] ^ (i < 2 * high ? product[2 * low + i] : 0);
  }
  for (size_t i = 0; i < words; i++) {
    product[low + i] ^= middle[i];
  }
}

void hqc_multiply(uint64_t *product, const uint64_t *a, const uint64_t *b, uint32_t n) {
  const size_t words = n / 64 + 1;
  const uint32_t top_bits = n % 64;
  // Rounding up adds at most four words at each of ten levels.
  uint64_t full[2 * MAX_WORDS], spare[4 * MAX_WORDS + 40];
  karatsuba(full, a, b, words, spare);
  for (size_t i = 0; i < words; i++) {
    product[i] = full[i] ^ full[words - 1 + i] >> top_bits ^ full[words + i] << (64 - top_bits);
  }
  product[words - 1] &= ((uint64_t)1 << top_bits) - 1;
}
