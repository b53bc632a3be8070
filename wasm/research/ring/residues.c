#include "research/ring/residues.h"

// value·factor modulo q, and floor(value·factor / q), a bit at a time. For public values below q.
static uint64_t scale(uint64_t value, uint64_t factor, uint64_t q, uint64_t *quotient) {
  uint64_t remainder = 0;
  *quotient = 0;
  for (int bit = 63; bit >= 0; bit--) {
    remainder = 2 * remainder + (factor >> bit & 1) * value;
    *quotient = 2 * *quotient + remainder / q;
    remainder %= q;
  }
  return remainder;
}

void residues_init(ring *r) {
  r->weights[0] = 1;
  for (uint32_t k = 0; k < r->prime_count; k++) {
    const uint32_t p = r->primes[k].p;
    for (uint32_t j = 0; j < k; j++) {
      r->inverses[k][j] = ntt_constant_of(ntt_invert(r->primes[j].p, p), p);
    }
    uint64_t quotient;
    r->weights[k + 1] = scale(r->weights[k], p, r->q, &quotient);
    scale(r->weights[k], UINT64_C(1) << 32, r->q, &quotient);
    r->weight_quotients[k] = (uint32_t)quotient;
  }
}

// Multiples of any 64-bit integers, in [0, 4p).
static void reduce_integers(const ntt_prime *prime, uint32_t *residues, const int64_t *integers,
                            uint64_t multiple) {
  const ntt_constant per_low = ntt_constant_of(multiple, prime->p);
  const ntt_constant per_high = ntt_constant_of((uint64_t)per_low.value << 32, prime->p);
  const vec_constant32 low_weight = vec_splat_constant(per_low),
                       high_weight = vec_splat_constant(per_high);
  // Adding 2^63 makes each integer unsigned, and `correction` takes that out again.
  const vec p = vec_splat32(prime->p), sign_bit = vec_splat32(1u << 31);
  const vec correction =
      vec_splat32(prime->p - (uint32_t)(((uint64_t)per_high.value << 31) % prime->p));
  for (size_t i = 0, n = prime->n; i < n; i += VEC32_LANES) {
    vec first = vec_load_blocks(integers + i, 32), second = vec_load_blocks(integers + i + 2, 32);
    vec even = vec_zip_low32(first, second), odd = vec_zip_high32(first, second);
    vec low = vec_mul_constant(vec_zip_low32(even, odd), low_weight, p);
    vec high = vec_mul_constant(vec_add32(vec_zip_high32(even, odd), sign_bit), high_weight, p);
    vec_store(residues + i, vec_add32(vec_add32(vec_reduce_once32(low, p), correction), high));
  }
}

OUT_OF_LINE void residues_transform(const ring *r, uint32_t *residues,
                                    const ring_integers *integers, uint64_t multiple) {
  for (uint32_t k = 0; k < r->prime_count; k++) {
    reduce_integers(&r->primes[k], residues + k * r->n, integers->at, multiple);
    ntt_forward(&r->primes[k], residues + k * r->n);
  }
}

// One of Garner's steps: row = (row - digits) / their prime, modulo p.
static void remove_digits(uint32_t *row, const uint32_t *digits, ntt_constant inverse,
                          const ntt_prime *prime) {
  // A multiple of p between 2^30 and 2^31 keeps the difference positive.
  const vec p = vec_splat32(prime->p), lift = vec_splat32(((1u << 30) / prime->p + 1) * prime->p);
  const vec_constant32 factor = vec_splat_constant(inverse);
  for (size_t i = 0, n = prime->n; i < n; i += VEC32_LANES) {
    vec difference = vec_sub32(vec_add32(vec_load(row + i), lift), vec_load(digits + i));
    vec_store(row + i, vec_reduce_once32(vec_mul_constant(difference, factor, p), p));
  }
}

// Adds digit k times its weight to sums in [0, q).
static void add_digits(const ring *r, int64_t *sums, const uint32_t *digits, uint32_t k) {
  const vec64 q = vec64_splat(r->q), weight = vec64_splat(r->weights[k]);
  const vec64 quotient = vec64_splat(r->weight_quotients[k]);
  // A last digit in its upper half stands for a negative integer.
  const uint32_t p = r->primes[k].p;
  const vec64 largest_positive = vec64_splat(k + 1 == r->prime_count ? p / 2 : p);
  const vec64 wrap = vec64_splat(r->q - r->weights[r->prime_count]);
  for (size_t i = 0, n = r->n; i < n; i += VEC64_LANES) {
    vec64 digit = vec64_load_widened(digits + i);
    vec64 estimate = vec64_mul32(digit, quotient) >> 32;
    vec64 term = vec64_mul_wrapping(weight, digit) - vec64_mul_wrapping(q, estimate); // below 2q
    vec64 sum = vec64_load(sums + i) + term + (wrap & vec64_below(largest_positive, digit));
    vec64_store(sums + i, vec64_reduce_once(vec64_reduce_once(sum, q + q), q));
  }
}

// The first digit has a weight of 1, so it needs no arithmetic unless it can exceed q.
static void start_sums(const ring *r, int64_t *sums, const uint32_t *digits) {
  if (r->primes[0].p > r->q) {
    memset(sums, 0, r->n * sizeof *sums);
    add_digits(r, sums, digits, 0);
    return;
  }
  for (size_t i = 0, n = r->n; i < n; i += VEC64_LANES) {
    vec64_store(sums + i, vec64_load_widened(digits + i));
  }
}

OUT_OF_LINE void residues_recombine(const ring *r, ring_integers *coefficients,
                                    uint32_t *residues) {
  for (uint32_t k = 0; k < r->prime_count; k++) {
    uint32_t *row = residues + k * r->n;
    ntt_inverse(&r->primes[k], row);
    for (uint32_t j = 0; j < k; j++) {
      remove_digits(row, residues + j * r->n, r->inverses[k][j], &r->primes[k]);
    }
    if (k == 0) {
      start_sums(r, coefficients->at, row);
    } else {
      add_digits(r, coefficients->at, row, k);
    }
  }
}
