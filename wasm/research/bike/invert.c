// Inversion by Itoh and Tsujii's method. The units form a group of order 2^(r-1) - 1, so
// 1/a = f(r - 2)², where f(k) is a^(2^k - 1).
#include "common/secret.h"
#include "research/bike/poly.h"
#include "vector/vector.h"

// Gives each bit of a byte a byte of its own.
static uint64_t spread_bits(uint8_t bits) {
  const uint64_t ones = 0x0101010101010101;
  return ((bits * ones & 0x8040201008040201) + 0x7f * ones) >> 7 & ones;
}

// Squaring k times moves coefficient j·step to j, where step is 2^-k modulo r. That order is
// public. `power` may be `a`.
OUT_OF_LINE static void square_repeatedly(bike_poly *power, const bike_poly *a, uint32_t step,
                                          uint32_t r) {
  // Held twice over, so that a sum of two offsets needs no reduction.
  uint8_t coefficients[2 * BIKE_MAX_R];
  for (size_t i = 0; i < bike_poly_bytes(r); i++) {
    const uint64_t eight = spread_bits(((const uint8_t *)a->words)[i]);
    memcpy(coefficients + 8 * i, &eight, 8);
  }
  memcpy(coefficients + r, coefficients, r);

  uint32_t offsets[8];
  for (uint32_t bit = 0; bit < 8; bit++) {
    offsets[bit] = bit * step % r;
  }
  const uint32_t stride = 8 * step % r;
  power->words[r / 64] = 0;
  for (size_t i = 0, first = 0; i < bike_poly_bytes(r); i++) {
    uint32_t byte = 0;
    _Pragma("GCC unroll 8") for (int bit = 7; bit >= 0; bit--) {
      byte = 2 * byte + coefficients[first + offsets[bit]];
    }
    ((uint8_t *)power->words)[i] = (uint8_t)byte;
    first += stride;
    first -= first >= r ? r : 0;
  }
  bike_trim(power, r);
  secret_wipe(coefficients, 2 * r);
}

void bike_invert(bike_poly *restrict inverse, const bike_poly *a, uint32_t r) {
  const uint32_t half = (r + 1) / 2;
  bike_poly power;
  // `inverse` is f(k), where k is the bits of r - 2 that have been read, and `step` is 2^-k.
  *inverse = *a;
  uint32_t step = half;
  for (int bit = 30 - __builtin_clz(r - 2); bit >= 0; bit--) {
    // f(2k) = f(k)^(2^k)·f(k)
    square_repeatedly(&power, inverse, step, r);
    bike_multiply(inverse, inverse, &power, r);
    step = step * step % r;
    if ((r - 2) >> bit & 1) {
      // f(k + 1) = f(k)²·a
      square_repeatedly(&power, inverse, half, r);
      bike_multiply(inverse, a, &power, r);
      step = step * half % r;
    }
  }
  square_repeatedly(inverse, inverse, half, r);
  secret_wipe(&power, sizeof power);
}
