#include "research/falcon/falcon_key.h"

#include <falcon-padded-1024/clean/inner.h>

#include "common/secret.h"
#include "research/pqclean/signature.h"

#define FALCON(name) PQCLEAN_NAME(FALCONPADDED1024, name)
#define MAX_N 1024
#define Q 12289

// sum += sign·a·b modulo x^n + 1. No entry of the two products can pass 2·1024·31·127 < 2^23.
static void add_product(int32_t *restrict sum, int sign, const int8_t *a, const int8_t *b,
                        size_t n) {
  // The n entries from n - i on are those of b·x^i.
  int32_t shifts[2 * MAX_N];
  for (size_t i = 0; i < n; i++) {
    shifts[i] = -sign * b[i];
    shifts[n + i] = sign * b[i];
  }
  for (size_t i = 0; i < n; i++) {
    const int32_t factor = a[i], *shifted = shifts + n - i;
    for (size_t j = 0; j < n; j++) {
      sum[j] += factor * shifted[j];
    }
  }
}

bool falcon_is_secret_key(const uint8_t *key, size_t length, unsigned log_n) {
  const size_t n = (size_t)1 << log_n;
  int8_t f[MAX_N], g[MAX_N], big_f[MAX_N], big_g[MAX_N];
  int8_t *const stored[] = {f, g, big_f};
  // After a byte of header, which PQClean checks.
  for (size_t i = 0, at = 1; i < 3; i++) {
    const unsigned bits = i < 2 ? FALCON(max_fg_bits)[log_n] : FALCON(max_FG_bits)[log_n];
    const size_t taken = FALCON(trim_i8_decode)(stored[i], log_n, bits, key + at, length - at);
    if (taken == 0) {
      return false;
    }
    at += taken;
  }
  uint16_t scratch[2 * MAX_N];
  if (!FALCON(complete_private)(big_g, f, g, big_f, log_n, (uint8_t *)scratch)) {
    return false;
  }
  int32_t excess[MAX_N] = {-Q};
  add_product(excess, 1, f, big_g, n);
  add_product(excess, -1, g, big_f, n);
  uint32_t any = 0;
  for (size_t i = 0; i < n; i++) {
    any |= (uint32_t)excess[i];
  }
  return secret_mask_if_nonzero(any) == 0;
}
