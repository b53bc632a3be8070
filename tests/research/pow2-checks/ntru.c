// NTRU's sorting network, ternary coding and inversions, against their definitions.
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "research/ntru/ntru.h"
#include "research/ntru/poly.h"
#include "research/sort/sort.h"

static const kem *const sets[] = {&ntru_hps_2048_509, &ntru_hps_2048_677, &ntru_hps_4096_821,
                                  &ntru_hrss_701};

static int ascending(const void *a, const void *b) {
  const int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
  return (left > right) - (left < right);
}

// With `ties`, the values are few, and include both ends of the range.
static void check_order(int count, int ties) {
  static const int32_t few[4] = {INT32_MIN, -2, 1, INT32_MAX};
  static sort_buffer buffer;
  int32_t *values = random_buffer(count * sizeof *values);
  int16_t *sorted = random_buffer(count * sizeof *sorted);
  for (int i = 0; i < count; i++) {
    buffer.values[i] = values[i] = ties ? few[values[i] & 3] : values[i];
  }
  sort_low_halves(sorted, &buffer, count);
  qsort(values, count, sizeof *values, ascending);
  for (int i = 0; i < count; i++) {
    EXPECT(sorted[i] == (int16_t)values[i]);
  }
  free(values);
  free(sorted);
}

void check_sort(void) {
  for (int count = 1; count <= SORT_CAPACITY; count += count < 70 ? 1 : 6) {
    check_order(count, 0);
    check_order(count, 1);
  }
}

static int mod_3(int a) { return (a % 3 + 3) % 3; }

static void check_digits(const ntru_parameters *set, int byte) {
  const int n = set->ring.n, length = NTRU_TERNARY_BYTES(n);
  uint8_t *bytes = random_buffer(length), *packed = random_buffer(length);
  ntru_poly p = {0};
  memset(bytes, byte, length);
  ntru_unpack_s3(set, &p, bytes);
  ntru_pack_s3(set, packed, &p);
  for (int i = 0, power = 1; i < n - 1; i++, power = i % 5 ? 3 * power : 1) {
    EXPECT(abs(p.at[i]) <= 1 && mod_3(p.at[i]) == byte / power % 3);
    bytes[i / 5] = (uint8_t)(byte % (3 * power));
  }
  EXPECT(p.at[n - 1] == 0 && memcmp(packed, bytes, length) == 0);
  free(bytes);
  free(packed);
}

void check_ternary_coding(void) {
  for (size_t s = 0; s < COUNT(sets); s++) {
    for (int byte = 0; byte < 256; byte++) {
      check_digits(sets[s]->parameters, byte);
    }
  }
  // Every difference that the reduction's bound allows.
  const ntru_parameters *set = sets[0]->parameters;
  const int bound = (1 << 13) - 1;
  for (int value = -bound; value <= bound; value++) {
    for (int last = -bound; last <= bound; last += bound) {
      ntru_poly p = {{(int16_t)value}};
      p.at[set->ring.n - 1] = (int16_t)last;
      ntru_reduce_to_s3(set, &p);
      EXPECT(abs(p.at[0]) <= 1 && mod_3(p.at[0]) == mod_3(value - last));
    }
  }
}

static void expect_inverse(int n, const ntru_poly *p, const ntru_poly *inverse, int modulus) {
  int product[POW2_MAX_PADDED] = {-1};
  for (int i = 0; i < n; i++) {
    for (int j = 0; p->at[i] != 0 && j < n; j++) {
      product[i + j < n ? i + j : i + j - n] += p->at[i] * inverse->at[j];
    }
  }
  // The product less 1 is a multiple of Φ.
  for (int i = 0; i < n; i++) {
    EXPECT((product[i] - product[n - 1]) % modulus == 0 && abs(inverse->at[i]) <= 1);
  }
  EXPECT(inverse->at[n - 1] == 0);
}

static void check_both_inverses(const ntru_parameters *set, const ntru_poly *p) {
  ntru_poly inverse = {0};
  ntru_invert_mod_2(set, &inverse, p);
  expect_inverse(set->ring.n, p, &inverse, 2);
  ntru_invert_mod_3(set, &inverse, p);
  expect_inverse(set->ring.n, p, &inverse, 3);
}

void check_inverses(void) {
  for (size_t s = 0; s < COUNT(sets); s++) {
    const ntru_parameters *set = sets[s]->parameters;
    const int n = set->ring.n, degrees[] = {0, 1, 64, n - 2};
    for (size_t i = 0; i < COUNT(degrees); i++) {
      ntru_poly p = {0};
      p.at[degrees[i]] = i & 1 ? 1 : -1;
      check_both_inverses(set, &p);

      uint8_t *bytes = random_buffer(n);
      for (int k = 0; k < degrees[i]; k++) {
        p.at[k] = (int16_t)(bytes[k] % 3 - 1);
      }
      check_both_inverses(set, &p);
      free(bytes);
    }
  }
}
