#include "research/ntru/poly.h"

#include "vector/lanes.h"

// 2^15 / 3, rounded. With it, a rounded Q15 product is the nearest integer to a third of anything
// below 2^14 in magnitude.
#define ONE_THIRD 10923

OUT_OF_LINE void ntru_add_multiple(const ntru_parameters *set, ntru_poly *sum, int factor,
                                   const ntru_poly *term) {
  const vec scale = vec_splat16((int16_t)factor);
  NTRU_EACH_VECTOR(i, set) {
    vec scaled = vec_mul16(vec_load(term->at + i), scale);
    vec_store(sum->at + i, vec_add16(vec_load(sum->at + i), scaled));
  }
}

void ntru_times_x_minus_1(const ntru_parameters *set, ntru_poly *product, const ntru_poly *p) {
  product->at[0] = (int16_t)(p->at[set->ring.n - 1] - p->at[0]);
  NTRU_EACH_VECTOR(i, set) {
    vec_store(product->at + i + 1, vec_sub16(vec_load(p->at + i), vec_load(p->at + i + 1)));
  }
}

void ntru_centre(const ntru_parameters *set, ntru_poly *p) {
  const vec half = vec_splat16((int16_t)(1 << (set->q_bits - 1)));
  const vec mask = vec_splat16((int16_t)((1 << set->q_bits) - 1));
  NTRU_EACH_VECTOR(i, set) {
    vec_store(p->at + i, vec_sub16(vec_and(vec_add16(vec_load(p->at + i), half), mask), half));
  }
}

void ntru_reduce_mod_phi(const ntru_parameters *set, ntru_poly *p) {
  const vec last = vec_broadcast16(&p->at[set->ring.n - 1]);
  NTRU_EACH_VECTOR(i, set) { vec_store(p->at + i, vec_sub16(vec_load(p->at + i), last)); }
}

OUT_OF_LINE void ntru_reduce_to_s3(const ntru_parameters *set, ntru_poly *p) {
  const vec third = vec_splat16(ONE_THIRD), three = vec_splat16(3);
  const vec last = vec_broadcast16(&p->at[set->ring.n - 1]);
  NTRU_EACH_VECTOR(i, set) {
    vec a = vec_sub16(vec_load(p->at + i), last);
    vec_store(p->at + i, vec_sub16(a, vec_mul16(vec_mul_q15(a, third), three)));
  }
}

OUT_OF_LINE int16_t ntru_sum(const ntru_parameters *set, const ntru_poly *p) {
  int16_t sum = 0;
  for (int i = 0; i < set->ring.n; i++) {
    sum = (int16_t)(sum + p->at[i]);
  }
  return sum;
}

static int centred_mod_3(int a) { return a - 3 * ((a * ONE_THIRD + (1 << 14)) >> 15); }

// In S/3. The quotient b has (x - 1)·b = m + k·Φ, so its coefficients are running sums of -(m + k).
// At x = 1 this gives k = -m(1)/n, and n is its own inverse modulo 3.
static void divide_by_x_minus_1(const ntru_parameters *set, ntru_poly *b, const ntru_poly *m) {
  const int n = set->ring.n, k = centred_mod_3(-ntru_sum(set, m) * centred_mod_3(n));
  int running = 0;
  for (int i = 0; i < n; i++) {
    running -= m->at[i] + k;
    b->at[i] = (int16_t)running;
  }
  ntru_reduce_to_s3(set, b);
}

// HPS lifts m as it is, and HRSS to (x - 1)·S3(m / (x - 1)).
OUT_OF_LINE void ntru_add_lift(const ntru_parameters *set, ntru_poly *sum, int sign,
                               const ntru_poly *m, ntru_poly spare[2]) {
  if (set->weight == 0) {
    divide_by_x_minus_1(set, &spare[0], m);
    ntru_times_x_minus_1(set, &spare[1], &spare[0]);
    m = &spare[1];
  }
  ntru_add_multiple(set, sum, sign, m);
}
