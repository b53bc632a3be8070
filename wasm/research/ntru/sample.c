#include "common/secret.h"
#include "research/ntru/poly.h"
#include "research/sort/sort.h"

// The specification's Ternary: each byte modulo 3.
OUT_OF_LINE static void sample_iid(const ntru_parameters *set, ntru_poly *restrict p,
                                   const uint8_t *restrict bytes) {
  const int count = set->ring.n - 1;
  for (int i = 0; i < count; i++) {
    p->at[i] = bytes[i];
  }
  p->at[count] = 0;
  ntru_reduce_to_s3(set, p);
}

// Ternary_Plus: negates the even coefficients if neighbours are negatively correlated.
OUT_OF_LINE static void sample_iid_plus(const ntru_parameters *set, ntru_poly *p,
                                        const uint8_t *bytes) {
  sample_iid(set, p, bytes);
  int16_t correlation = 0;
  for (int i = 0; i < set->ring.n - 1; i++) {
    correlation = (int16_t)(correlation + p->at[i] * p->at[i + 1]);
  }
  const int16_t sign = (int16_t)(secret_barrier((uint32_t)correlation >> 16) | 1);
  const vec signs = vec_splat_pair16(sign, 1);
  NTRU_EACH_VECTOR(i, set) { vec_store(p->at + i, vec_mul16(vec_load(p->at + i), signs)); }
}

// Four 30-bit fields in 15 bytes, each moved to the top of its word.
static void read_four_keys(int32_t keys[4], const uint8_t bytes[15]) {
  uint64_t first, second;
  memcpy(&first, bytes, 8);
  memcpy(&second, bytes + 7, 8);
  keys[0] = (int32_t)(first << 2);
  keys[1] = (int32_t)(first >> 30 << 2);
  keys[2] = (int32_t)(second >> 4 << 2);
  keys[3] = (int32_t)(second >> 34 << 2);
}

// Fixed_Type: shuffles the digits by sorting them under random keys. The known answers come from
// comparing the words as signed numbers.
OUT_OF_LINE static void sample_fixed_type(const ntru_parameters *set, ntru_poly *p,
                                          const uint8_t *bytes) {
  const int count = set->ring.n - 1, half = set->weight >> 1;
  sort_buffer buffer = {0};
  for (int i = 0; i < count; i += 4, bytes += 15) {
    read_four_keys(buffer.values + i, bytes);
  }
  for (int i = 0; i < half; i++) {
    buffer.values[i] |= 1;
  }
  for (int i = half; i < 2 * half; i++) {
    buffer.values[i] |= 2;
  }
  sort_low_halves(p->at, &buffer, count);
  secret_wipe(&buffer, sizeof buffer);

  const vec digit = vec_splat16(3);
  p->at[count] = 0;
  NTRU_EACH_VECTOR(i, set) { vec_store(p->at + i, vec_and(vec_load(p->at + i), digit)); }
  ntru_reduce_to_s3(set, p);
}

void ntru_sample_key(const ntru_parameters *set, ntru_poly *f, ntru_poly *g, const uint8_t *bits) {
  if (set->weight > 0) {
    ntru_sample_plain_text(set, f, g, bits);
  } else {
    // f holds g's ternary factor until it is sampled itself.
    sample_iid_plus(set, f, bits + NTRU_IID_BYTES(set->ring.n));
    ntru_times_x_minus_1(set, g, f);
    sample_iid_plus(set, f, bits);
  }
}

void ntru_sample_plain_text(const ntru_parameters *set, ntru_poly *r, ntru_poly *m,
                            const uint8_t *bits) {
  sample_iid(set, r, bits);
  if (set->weight > 0) {
    sample_fixed_type(set, m, bits + NTRU_IID_BYTES(set->ring.n));
  } else {
    sample_iid(set, m, bits + NTRU_IID_BYTES(set->ring.n));
  }
}
