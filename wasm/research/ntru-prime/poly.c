#include "research/ntru-prime/poly.h"

#include "research/ntru-prime/field.h"

// 2^15 / 3, rounded. With it, a rounded Q15 product is the nearest integer to a third of anything
// below 2^14 in magnitude.
#define ONE_THIRD 10923

typedef struct {
  POW2_ALIGNED int16_t diagonals[2 * POW2_MAX_PADDED];
  int16_t scratch[POW2_SCRATCH(POW2_MAX_PADDED)];
  prime_poly high, low;
} workspace;

// Barrett's method leaves at most 1.03·q, so one step either way then centres the result.
OUT_OF_LINE static void reduce_all(int16_t *a, int count, int modulus) {
  const vec q = vec_splat16((int16_t)modulus);
  const vec reciprocal = factor_of(1, divisor_of((uint32_t)modulus)).fraction;
  const vec most = vec_splat16((int16_t)(modulus >> 1)), least = vec_sub16(vec_zero(), most);
  for (int i = 0; i < count; i += VEC16_LANES) {
    vec x = vec_load(a + i);
    x = vec_sub16(x, vec_mul16(vec_mul_q15(x, reciprocal), q));
    x = vec_sub16(x, vec_and(vec_greater16(x, most), q));
    vec_store(a + i, vec_add16(x, vec_and(vec_greater16(least, x), q)));
  }
}

void prime_reduce(const prime_ring *ring, prime_poly *a) { reduce_all(a->at, ring->p, ring->q); }

VEC_INLINE vec nearest_multiple_of_3(vec a, vec third) {
  const vec thirds = vec_mul_q15(a, third);
  return vec_add16(vec_add16(thirds, thirds), thirds);
}

OUT_OF_LINE void prime_reduce_mod_3(const prime_ring *ring, prime_poly *a) {
  const vec third = vec_splat16(ONE_THIRD);
  PRIME_EACH_VECTOR(i, ring) {
    const vec x = vec_load(a->at + i);
    vec_store(a->at + i, vec_sub16(x, nearest_multiple_of_3(x, third)));
  }
}

OUT_OF_LINE void prime_round(const prime_ring *ring, prime_poly *a) {
  const vec third = vec_splat16(ONE_THIRD);
  PRIME_EACH_VECTOR(i, ring) {
    vec_store(a->at + i, nearest_multiple_of_3(vec_load(a->at + i), third));
  }
}

OUT_OF_LINE void prime_add_multiple(const prime_ring *ring, prime_poly *sum, int factor,
                                    const prime_poly *term) {
  const vec scale = vec_splat16((int16_t)factor);
  PRIME_EACH_VECTOR(i, ring) {
    const vec scaled = vec_mul16(vec_load(term->at + i), scale);
    vec_store(sum->at + i, vec_add16(vec_load(sum->at + i), scaled));
  }
  prime_reduce(ring, sum);
}

// If c is the product before reduction, coefficient i after it is c[i] + c[i + p] + c[i + p - 1].
// That is row i of the Toeplitz matrix with t[k] = a[k] + a[k + p] + a[k + p - 1]. Only coefficient
// 0 differs: it is a[0]·b[0] + c[p], and c[p] is row p.
static int16_t *make_matrix(const prime_ring *ring, workspace *work, const prime_poly *a) {
  const int p = ring->p;
  int16_t *t = work->diagonals + ring->padded;
  memset(work->diagonals, 0, sizeof work->diagonals);
  for (int k = 1; k < p; k++) {
    t[k - p] = (int16_t)(a->at[k] + a->at[k - 1]);
  }
  memcpy(t, a->at, (size_t)p * sizeof *t);
  t[0] = (int16_t)(t[0] + a->at[p - 1]);
  return t;
}

// Takes the rows of such a product, and the term a[0]·b[0].
static void take_rows(const prime_ring *ring, prime_poly *product, const prime_poly *rows,
                      int first_term) {
  *product = (prime_poly){0};
  memcpy(product->at, rows->at, (size_t)ring->p * sizeof *rows->at);
  product->at[0] = (int16_t)(first_term + rows->at[ring->p]);
}

OUT_OF_LINE void prime_multiply(const prime_ring *ring, prime_poly *product, const prime_poly *a,
                                const prime_poly *small) {
  workspace work;
  const int16_t *t = make_matrix(ring, &work, a);
  reduce_all(work.diagonals, 2 * ring->padded, ring->q);
  pow2_apply_wide(work.high.at, work.low.at, t, small->at, ring->padded, work.scratch);

  const divisor q = divisor_of((uint32_t)ring->q);
  const factor radix = factor_of(POW2_RADIX, q), one = factor_of(1, q);
  const vec modulus = vec_splat16((int16_t)ring->q);
  for (int i = 0; i <= ring->p; i += VEC16_LANES) {
    const vec high = vec_load(work.high.at + i), low = vec_load(work.low.at + i);
    vec_store(work.low.at + i, combine(high, radix, low, one, modulus));
  }
  take_rows(ring, product, &work.low, a->at[0] * small->at[0]);
  prime_reduce(ring, product);
  secret_wipe(&work, sizeof work);
}

OUT_OF_LINE void prime_multiply_mod_3(const prime_ring *ring, prime_poly *product,
                                      const prime_poly *a, const prime_poly *b) {
  workspace work;
  pow2_apply(work.low.at, make_matrix(ring, &work, a), b->at, ring->padded, work.scratch);
  take_rows(ring, product, &work.low, a->at[0] * b->at[0]);
  prime_reduce_mod_3(ring, product);
  secret_wipe(&work, sizeof work);
}
