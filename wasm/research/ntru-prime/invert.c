// Inversion modulo q, by the division steps that gcd/invert.c describes. Dividing g by x and
// multiplying v by x only move a pointer.
#include "research/gcd/invert.h"
#include "research/ntru-prime/field.h"
#include "research/ntru-prime/poly.h"

#define ROOM (POW2_MAX_PADDED + VEC16_LANES)

// Coefficients stay below 1.2·q in magnitude, which `combine` keeps so.
typedef struct {
  POW2_ALIGNED int16_t f[ROOM], w[ROOM];
  int16_t sliding_g[2 * ROOM], sliding_v[3 * ROOM];
} gcd_state;

typedef struct {
  factor f_0, minus_g_0;
  vec swap, q;
} step;

// (a, b) becomes (b if swapped and else a, f(0)·b - g(0)·a).
VEC_INLINE void take_step(int16_t *a, int16_t *b, int length, const step *s) {
#pragma GCC unroll 2
  for (int i = 0; i < length; i += VEC16_LANES) {
    const vec a_i = vec_load_shared(a + i), b_i = vec_load_shared(b + i);
    vec_store(a + i, vec_select(s->swap, b_i, a_i));
    vec_store(b + i, combine(b_i, s->f_0, a_i, s->minus_g_0, s->q));
  }
}

// a^(q - 2)
static int16_t reciprocal_of(int16_t a, divisor q) {
  int16_t power = 1;
  for (uint32_t exponent = q.value - 2; exponent > 0; exponent >>= 1, a = centred(a * a, q)) {
    if (exponent & 1) {
      power = centred(power * a, q);
    }
  }
  return power;
}

OUT_OF_LINE void prime_invert(const prime_ring *ring, prime_poly *a) {
  const int p = ring->p, steps = 2 * p - 1;
  const divisor q = divisor_of((uint32_t)ring->q);
  gcd_state state = {0};
  int16_t *f = state.f, *g = state.sliding_g, *v = state.sliding_v + steps, *w = state.w;
  f[0] = w[0] = 1;
  f[p - 1] = f[p] = -1;
  for (int i = 0; i < p; i++) {
    g[i] = a->at[p - 1 - i];
  }

  step s = {.q = vec_splat16((int16_t)ring->q)};
  uint32_t minus_delta = (uint32_t)-1;
  for (int done = 0; done < steps; done++) {
    const int16_t minus_g_0 = centred(-g[0], q);
    const uint32_t swapped =
        secret_mask_if_nonzero((uint32_t)minus_g_0) & secret_barrier(0u - (minus_delta >> 31));
    const int16_t swap = (int16_t)swapped;
    minus_delta = (minus_delta ^ swapped) - swapped - 1;
    s.f_0 = factor_of(centred(f[0], q), q);
    s.minus_g_0 = factor_of(minus_g_0, q);
    s.swap = vec_broadcast16(&swap);

    // The steps that are left reach only so many terms of f and g, and v and w grow by one a step.
    take_step(f, g++, steps - done <= p ? steps - done : p + 1, &s);
    take_step(--v, w, done < p ? done + 1 : p, &s);
  }

  const int16_t scale = reciprocal_of(centred(f[0], q), q);
  for (int i = 0; i < p; i++) {
    a->at[i] = centred(scale * v[p - 1 - i], q);
  }
  secret_wipe(&state, sizeof state);
}

uint32_t prime_invert_mod_3(const prime_ring *ring, prime_poly *a) {
  prime_poly modulus = {.at = {-1, -1}};
  modulus.at[ring->p] = 1;
  return gcd_invert_mod_3(a->at, modulus.at, ring->p);
}
