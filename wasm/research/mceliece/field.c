#include "research/mceliece/field.h"

// The moduli are z^12 + z^3 + 1 and z^13 + z^4 + z^3 + z + 1.
VEC_INLINE void multiply(int m, field_block *product, const field_block *a, const field_block *b) {
  // Horner's rule over the planes of b, so that only m sums are live.
  vec64 sum[MCELIECE_MAX_M];
  UNROLLED for (int i = 0; i < m; i++) { sum[i] = a->planes[i] & b->planes[m - 1]; }
  UNROLLED for (int j = m - 2; j >= 0; j--) {
    const vec64 overflow = sum[m - 1], factor = b->planes[j];
    UNROLLED for (int i = m - 1; i > 0; i--) { sum[i] = sum[i - 1] ^ (a->planes[i] & factor); }
    sum[0] = overflow ^ (a->planes[0] & factor);
    sum[3] ^= overflow;
    if (m == 13) {
      sum[1] ^= overflow;
      sum[4] ^= overflow;
    }
  }
  UNROLLED for (int i = 0; i < m; i++) { product->planes[i] = sum[i]; }
}

OUT_OF_LINE void field_multiply(uint32_t m, field_block *product, const field_block *a,
                                const field_block *b) {
  if (m == 12) {
    multiply(12, product, a, b);
  } else {
    multiply(13, product, a, b);
  }
}

// x^(2^m - 2).
OUT_OF_LINE void field_invert(uint32_t m, field_block *values, uint32_t blocks) {
  field_block power;
  for (field_block *x = values; x < values + blocks; x++) {
    field_multiply(m, &power, x, x);
    for (uint32_t bit = 2; bit < m; bit++) {
      field_multiply(m, &power, &power, x);
      field_multiply(m, &power, &power, &power);
    }
    memcpy(x, &power, m * sizeof(vec64));
  }
  secret_wipe(&power, sizeof power);
}

OUT_OF_LINE void field_evaluate(const mceliece_code *code, field_block *values,
                                const uint16_t *polynomial, const field_block *points,
                                uint32_t blocks) {
  const uint32_t m = code->m;
  field_block coefficient;
  memset(values, 0, blocks * sizeof *values);
  for (uint32_t degree = code->t + 1; degree-- > 0;) {
    for (uint32_t k = 0; k < MCELIECE_MAX_M; k++) {
      coefficient.planes[k] = spread_bit(polynomial[degree] >> k);
    }
    for (uint32_t block = 0; block < blocks; block++) {
      field_multiply(m, &values[block], &values[block], &points[block]);
      for (uint32_t k = 0; k < MCELIECE_MAX_M; k++) {
        values[block].planes[k] ^= coefficient.planes[k];
      }
    }
  }
  secret_wipe(&coefficient, sizeof coefficient);
}
