#include "research/qtesla/poly.h"

#include "research/ring/ntt.h"

#define N QTESLA_N
#define Q QTESLA_Q
#define HALF_Q (Q / 2)
#define UNROLLED _Pragma("GCC unroll 5")

// The specification's root of order 2n, 249751876, is this power of the smallest one, 113378.
#define ROOT_EXPONENT 1623

typedef struct {
  bool is_built;
  ntt_prime prime;
  // 2^32, which cancels the division in ntt_multiply.
  ntt_constant scale;
  uint16_t order[N];
} ring_tables;

static uint32_t reverse_bits(uint32_t index) {
  uint32_t reversed = 0;
  for (uint32_t bit = 1; bit < N; bit <<= 1) {
    reversed = reversed << 1 | ((index & bit) != 0);
  }
  return reversed;
}

OUT_OF_LINE static const ring_tables *load_tables(void) {
  static ring_tables tables;
  if (!tables.is_built) {
    ntt_init(&tables.prime, N, Q);
    tables.scale = ntt_constant_of((uint64_t)1 << 32, Q);
    // The specification's value i is at its root to the power 2·bitreverse(i) + 1.
    for (uint32_t i = 0; i < N; i++) {
      const uint32_t k = reverse_bits(ROOT_EXPONENT * (2 * reverse_bits(i) + 1) % (2 * N) / 2);
      tables.order[i] = (uint16_t)(k / 16 * 16 + k % 4 * 4 + k / 4 % 4);
    }
    tables.is_built = true;
  }
  return &tables;
}

const uint16_t *qtesla_value_order(void) { return load_tables()->order; }

OUT_OF_LINE void qtesla_multiply(qtesla_poly products[QTESLA_K], const qtesla_values a[QTESLA_K],
                                 const qtesla_poly *factor) {
  const ring_tables *tables = load_tables();
  const vec q = vec_splat32(Q);
  const vec_constant32 scale = vec_splat_constant(tables->scale);
  // The factor's values wait in the last product's place.
  uint32_t *values = products[QTESLA_K - 1].at;
  for (size_t i = 0; i < N; i += VEC32_LANES) {
    vec_store(values + i, vec_mul_constant(vec_load(factor->at + i), scale, q));
  }
  ntt_forward(&tables->prime, values);
  for (size_t k = 0; k < QTESLA_K; k++) {
    ntt_multiply(&tables->prime, products[k].at, a[k].at, values);
    ntt_inverse(&tables->prime, products[k].at);
  }
}

// V8 would rebuild a constant at each use: see vec_splat16.
VEC_INLINE vec constant32(uint32_t value) {
  return vec_splat_pair16((int16_t)value, (int16_t)(value >> 16));
}

void qtesla_add(qtesla_poly *sum, const qtesla_poly *addend) {
  const vec q = constant32(Q), twice_q = constant32(2 * Q);
  for (size_t i = 0; i < N; i += VEC32_LANES) {
    const vec both = vec_add32(vec_load(sum->at + i), vec_load(addend->at + i));
    vec_store(sum->at + i, vec_reduce_once32(vec_reduce_once32(both, twice_q), q));
  }
}

OUT_OF_LINE void qtesla_shifts_of(qtesla_shifts *shifts, const qtesla_poly *p) {
  const vec q = constant32(Q);
  for (size_t i = 0; i < N; i += VEC32_LANES) {
    const vec reduced = vec_reduce_once32(vec_load(p->at + i), q), negated = vec_sub32(q, reduced);
    vec_store(shifts->at + i, negated);
    vec_store(shifts->at + N + i, reduced);
    vec_store(shifts->at + 2 * N + i, negated);
  }
}

// Five terms at a time take a sum from below 2q to below 7q, which fits 32 bits.
OUT_OF_LINE void qtesla_add_product(qtesla_poly *sum, const qtesla_shifts *p,
                                    const qtesla_challenge *c, bool is_subtracted) {
  const vec q = constant32(Q), twice_q = constant32(2 * Q), four_q = constant32(4 * Q);
  for (size_t first = 0; first < QTESLA_H; first += 5) {
    const uint32_t *windows[5];
    UNROLLED for (size_t j = 0; j < 5; j++) {
      windows[j] = p->at + ((is_subtracted ? 0 : N) - c->exponents[first + j]) % (2 * N);
    }
    for (size_t i = 0; i < N; i += VEC32_LANES) {
      vec total = vec_load(sum->at + i);
      UNROLLED for (size_t j = 0; j < 5; j++) {
        total = vec_add32(total, vec_load(windows[j] + i));
      }
      vec_store(sum->at + i, vec_reduce_once32(vec_reduce_once32(total, four_q), twice_q));
    }
  }
  for (size_t i = 0; i < N; i += VEC32_LANES) {
    vec_store(sum->at + i, vec_reduce_once32(vec_load(sum->at + i), q));
  }
}

// With v centred on zero and u = v + ⌊q/2⌋, the bits of u + ROUNDING from d up are [v]_M, and those
// below are [v]_L + 2^(d-1) - 1.
#define ROUNDING ((1u << (QTESLA_D - 1)) - 1 - HALF_Q)

OUT_OF_LINE void qtesla_round(uint8_t high[N], const qtesla_poly *v) {
  const vec q = constant32(Q), half_q = constant32(HALF_Q), rounding = constant32(ROUNDING);
  uint32_t wide[N];
  for (size_t i = 0; i < N; i += VEC32_LANES) {
    const vec u = vec_reduce_once32(vec_add32(vec_load(v->at + i), half_q), q);
    vec_store(wide + i, vec_add32(u, rounding));
  }
  for (size_t i = 0; i < N; i++) {
    high[i] = (uint8_t)(wide[i] >> QTESLA_D);
  }
  secret_wipe(wide, sizeof wide);
}

// Sets the top bit of each lane in which a is outside [least, most].
VEC_INLINE vec outside(vec a, vec least, vec most) {
  return vec_or(vec_sub32(a, least), vec_sub32(most, a));
}

VEC_INLINE bool has_no_top_bit(vec flags) {
  uint32_t lanes[VEC32_LANES], any = 0;
  vec_store(lanes, flags);
  for (size_t i = 0; i < VEC32_LANES; i++) {
    any |= lanes[i];
  }
  any = secret_barrier(any >> 31);
  secret_declassify(&any, sizeof any);
  return !any;
}

OUT_OF_LINE bool qtesla_is_short(const qtesla_poly *z) {
  const vec q = constant32(Q), bound = constant32(QTESLA_Z_BOUND);
  const vec most = constant32(2 * QTESLA_Z_BOUND);
  vec flags = vec_splat32(0);
  for (size_t i = 0; i < N; i += VEC32_LANES) {
    const vec raised = vec_reduce_once32(vec_add32(vec_load(z->at + i), bound), q);
    flags = vec_or(flags, vec_sub32(most, raised));
  }
  return has_no_top_bit(flags);
}

// |w| < ⌊q/2⌋ - E, and |[w]_L| < 2^(d-1) - E.
OUT_OF_LINE bool qtesla_rounds_safely(const qtesla_poly *w) {
  const uint32_t e = QTESLA_KEY_BOUND, low_bits = (1 << QTESLA_D) - 1;
  const vec q = constant32(Q), half_q = constant32(HALF_Q), rounding = constant32(ROUNDING);
  const vec least = constant32(e + 1), most = constant32(2 * HALF_Q - e - 1);
  const vec least_low = constant32(e), most_low = constant32(low_bits - 1 - e);
  const vec mask = constant32(low_bits);
  vec flags = vec_splat32(0);
  for (size_t i = 0; i < N; i += VEC32_LANES) {
    const vec u = vec_reduce_once32(vec_add32(vec_load(w->at + i), half_q), q);
    const vec low = vec_and(vec_add32(u, rounding), mask);
    flags = vec_or(flags, vec_or(outside(u, least, most), outside(low, least_low, most_low)));
  }
  return has_no_top_bit(flags);
}
