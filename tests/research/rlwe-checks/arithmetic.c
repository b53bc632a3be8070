#include "check.h"
#include "research/ring/pack.h"

#define TWO_PRIMES {RING_AUXILIARY_1, RING_AUXILIARY_2}
#define THREE_PRIMES {RING_AUXILIARY_1, RING_AUXILIARY_2, RING_AUXILIARY_3}

// Every n, split and not, with one to three primes. `bound` is the largest second factor.
static const struct {
  ring_parameters parameters;
  int64_t bound;
} rings[] = {
    {{512, 12289, {12289}}, 12288},
    {{1024, RING_AUXILIARY_1, {RING_AUXILIARY_1}}, RING_AUXILIARY_1 - 1},
    {{512, 3329, {RING_AUXILIARY_1}}, 300},
    {{512, 46565383, TWO_PRIMES}, 41}, // composite
    {{1024, 45510033409, TWO_PRIMES}, 12000},
    {{1024, 45510033409, THREE_PRIMES}, 45510033408},
    {{2048, 1125899906949121, THREE_PRIMES}, 1 << 27},
    {{2048, 4813421260801, {1892353, 2543617}}, INT64_C(1) << 42},
    {{2048, 45356479008769, {8257537, 5492737}}, INT64_C(1) << 45},
    {{4096, 163551508529153, {16244737, 10067969}}, INT64_C(1) << 47},
};

static ring r;
static ring_integers a, b, result;
static ring_element element, other;
static ring_factor factor;

static int64_t modulo_q(__int128 value) {
  return (int64_t)((value % (int64_t)r.q + (int64_t)r.q) % (int64_t)r.q);
}

static int64_t schoolbook(size_t k) {
  __int128 sum = 0;
  for (size_t i = 0; i < r.n; i++) {
    sum += (__int128)a.at[i] * (i <= k ? b.at[k - i] : -b.at[r.n + k - i]);
  }
  return modulo_q(sum);
}

static void check_product(void) {
  ring_element_from(&r, &element, &a);
  ring_factor_from(&r, &factor, &b);
  ring_multiply(&r, &element, &element, &factor);
  ring_coefficients(&r, &result, &element);
  // An odd stride meets every lane. The two ends hold the largest sums.
  for (size_t k = 0; k < r.n; k += r.n / 512 * 2 - 1) {
    CHECK(result.at[k] == schoolbook(k));
  }
  CHECK(result.at[r.n - 1] == schoolbook(r.n - 1));
}

static void check_sum_and_difference(void) {
  ring_element_from(&r, &element, &a);
  ring_element_from(&r, &other, &b);
  for (int sign = 1; sign >= -1; sign -= 2) {
    static ring_element combined;
    (sign > 0 ? ring_add : ring_subtract)(&r, &combined, &element, &other);
    ring_coefficients(&r, &result, &combined);
    for (size_t i = 0; i < r.n; i++) {
      CHECK(result.at[i] == modulo_q(a.at[i] + sign * b.at[i]));
    }
  }
}

void check_products(void) {
  for (size_t which = 0; which < COUNT(rings); which++) {
    ring_init(&r, &rings[which].parameters);
    const int64_t bound = rings[which].bound;
    sample_uniform(a.at, r.n, r.q, &randomness);
    sample_uniform(b.at, r.n, 2 * (uint64_t)bound + 1, &randomness);
    for (int pattern = 0; pattern < 4; pattern++) {
      for (size_t i = 0; i < r.n; i++) {
        a.at[i] = pattern == 0 ? a.at[i] : (int64_t)r.q - 1;
        b.at[i] = (int64_t[]){b.at[i] - bound, bound, -bound, i % 2 ? bound : 0}[pattern];
      }
      check_product();
      check_sum_and_difference();
    }
  }
}

// The order is part of the wire format. The transform of x lists the points themselves.
void check_transform_order(void) {
  const uint32_t n = 2048, p = 1892353, smallest_root = 336;
  ntt_init(&r.primes[0], n, p);
  uint32_t *values = factor.residues;
  values[1] = 1;
  ntt_forward(&r.primes[0], values);
  uint64_t point = smallest_root;
  for (uint32_t k = 0; k < n; k++, point = point * smallest_root * smallest_root % p) {
    uint32_t reversed = 0;
    for (int bit = 0; bit < 11; bit++) {
      reversed |= (k >> bit & 1) << (10 - bit);
    }
    CHECK(values[reversed / 16 * 16 + reversed % 4 * 4 + reversed / 4 % 4] == point);
  }
}

static uint64_t modulus_at(size_t i) { return r.is_split ? r.primes[i / r.n].p : r.q; }

static uint64_t number_at(size_t i) {
  return r.is_split ? element.residues[i] : (uint64_t)element.coefficients.at[i];
}

static void set_number(size_t i, uint64_t value) {
  if (r.is_split) {
    element.residues[i] = (uint32_t)value;
  } else {
    element.coefficients.at[i] = (int64_t)value;
  }
}

void check_packing(void) {
  for (size_t which = 0; which < COUNT(rings); which++) {
    ring_init(&r, &rings[which].parameters);
    const size_t count = r.is_split ? r.prime_count * r.n : r.n;
    uint8_t *bytes = malloc(ring_packed_bytes(&r)); // exact, so that ASan sees an overrun
    sample_uniform(a.at, r.n, r.q, &randomness);
    ring_element_from(&r, &element, &a);
    ring_pack(&r, bytes, &element);
    size_t position = 0;
    for (size_t i = 0; i < count; i++) {
      for (uint32_t bit = 0; bit < bit_length(modulus_at(i)); bit++, position++) {
        CHECK((bytes[position / 8] >> position % 8 & 1) == (number_at(i) >> bit & 1));
      }
    }
    CHECK(position == 8 * ring_packed_bytes(&r));
    CHECK(ring_unpack(&r, &other, bytes));
    CHECK(memcmp(&other, &element, count * (r.is_split ? 4 : 8)) == 0);

    for (size_t edge = 0; edge < 40; edge++) {
      const size_t i = edge < 20 ? edge : count + edge - 40;
      set_number(i, modulus_at(i));
      ring_pack(&r, bytes, &element);
      CHECK(!ring_unpack(&r, &other, bytes));
      set_number(i, modulus_at(i) - 1);
      ring_pack(&r, bytes, &element);
      CHECK(ring_unpack(&r, &other, bytes));
    }
    free(bytes);
  }
}
