// Inversion by division steps (Bernstein and Yang, "Fast constant-time gcd computation and modular
// inversion"). f and g start as the modulus and the input, reversed. Each step cancels g's constant
// term with a multiple of f and divides g by x, while v and w follow how f and g depend on the
// input.
//
// Polynomials are bit-sliced over `count` vectors, at least 2. Coefficient i is bit i / count of
// vector i % count, so multiplying or dividing by x renumbers the vectors and shifts only one of
// them.
#include "research/gcd/invert.h"

#include <stdbool.h>

#include "common/secret.h"
#include "vector/lanes.h"

#define VECTOR_BITS (64 * VEC64_LANES)
#define VECTORS_FOR(n) (((n) + VECTOR_BITS - 1) / VECTOR_BITS)
#define MAX_VECTORS VECTORS_FOR(GCD_MAX_DEGREE + 1)

// The sign of a zero means nothing, and modulo 2 no sign does.
typedef struct {
  vec64 nonzero;
  vec64 negative;
} slice;

typedef union {
  slice vectors[MAX_VECTORS];
  uint64_t words[MAX_VECTORS][2][VEC64_LANES];
} sliced_poly;

typedef struct {
  sliced_poly f, g, v, w;
} gcd_state;

// All ones if the low bit is set, else zero.
VEC_INLINE vec64 mask_of(uint32_t bit) {
  return (vec64){0} | (uint64_t)(int64_t)(int32_t)secret_barrier(0u - (bit & 1));
}

// a + factor·b
VEC_INLINE slice add_multiple(slice a, slice factor, slice b, bool ternary) {
  vec64 nonzero = b.nonzero & factor.nonzero;
  if (!ternary) {
    return (slice){.nonzero = a.nonzero ^ nonzero};
  }
  // Opposite values cancel, and equal ones add up to their negative.
  vec64 negative = b.negative ^ factor.negative, opposite = a.negative ^ negative;
  return (slice){.nonzero = (a.nonzero ^ nonzero) | (a.nonzero & ~opposite),
                 .negative = negative ^ (a.nonzero & (opposite ^ nonzero))};
}

VEC_INLINE slice choose(vec64 mask, slice a, slice b) {
  return (slice){.nonzero = b.nonzero ^ (mask & (a.nonzero ^ b.nonzero)),
                 .negative = b.negative ^ (mask & (a.negative ^ b.negative))};
}

VEC_INLINE void put(slice *to, slice a, bool ternary) {
  to->nonzero = a.nonzero;
  if (ternary) {
    to->negative = a.negative;
  }
}

// Where the paper swaps f and g before it cancels, this only replaces f. The new g and w then
// differ from the paper's by a common sign, which the last step of the inversion takes out.
// Returns -δ, which ends as zero just if the gcd is a constant.
VEC_INLINE uint32_t run_steps(gcd_state *state, int count, int steps, bool ternary) {
  slice *f = state->f.vectors, *g = state->g.vectors, *v = state->v.vectors, *w = state->w.vectors;
  uint32_t minus_delta = (uint32_t)-1;
  // Each step waits for these, so they stay out of memory.
  slice f_0 = f[0], g_0 = g[0];
  for (int step = 0; step < steps; step++) {
    const uint32_t g_nonzero = (uint32_t)vec64_first(g_0.nonzero);
    const uint32_t same_sign = (uint32_t)vec64_first(~(f_0.negative ^ g_0.negative));
    const slice factor = {mask_of(g_nonzero), ternary ? mask_of(same_sign) : (vec64){0}};
    const uint32_t swapped = secret_barrier(0u - (g_nonzero & minus_delta >> 31));
    const vec64 swap = (vec64){0} | (uint64_t)(int64_t)(int32_t)swapped;
    minus_delta = (minus_delta ^ swapped) - swapped - 1;

    const slice lowest = add_multiple(g_0, factor, f_0, ternary);
    f_0 = choose(swap, g_0, f_0);
    g_0 = add_multiple(g[1], factor, f[1], ternary);
    put(&f[1], choose(swap, g[1], f[1]), ternary);
    for (int k = 2; k < count; k++) {
      const slice f_k = f[k], g_k = g[k];
      put(&g[k - 1], add_multiple(g_k, factor, f_k, ternary), ternary);
      put(&f[k], choose(swap, g_k, f_k), ternary);
    }
    put(&g[count - 1], (slice){vec64_bit_down(lowest.nonzero), vec64_bit_down(lowest.negative)},
        ternary);

    slice x_v = {vec64_bit_up(v[count - 1].nonzero), vec64_bit_up(v[count - 1].negative)};
    for (int k = 0; k < count; k++) {
      const slice v_k = v[k], w_k = w[k];
      put(&w[k], add_multiple(w_k, factor, x_v, ternary), ternary);
      put(&v[k], choose(swap, w_k, x_v), ternary);
      x_v = v_k;
    }
  }
  put(&f[0], f_0, ternary);
  return minus_delta;
}

// Slices the first `length` coefficients in reverse order: bit 0 of each, and bit 1 as its sign.
static void slice_reversed(sliced_poly *sliced, const int16_t *p, int length, int count) {
  for (int k = 0; k < count; k++) {
    for (int word = 0, i = length - 1 - k; i >= 0; word++) {
      uint64_t nonzero = 0, negative = 0;
      for (int bit = 0; bit < 64 && i >= 0; bit++, i -= count) {
        nonzero |= (uint64_t)(p[i] & 1) << bit;
        negative |= (uint64_t)(p[i] >> 1 & 1) << bit;
      }
      sliced->words[k][0][word] = nonzero;
      sliced->words[k][1][word] = negative;
    }
  }
}

// Undoes slice_reversed, and negates where `flip` is all ones.
static void gather_reversed(int16_t *p, const sliced_poly *sliced, uint64_t flip, int length,
                            int count) {
  for (int k = 0; k < count; k++) {
    for (int word = 0, i = length - 1 - k; i >= 0; word++) {
      uint64_t nonzero = sliced->words[k][0][word];
      uint64_t negative = (sliced->words[k][1][word] ^ flip) & nonzero;
      for (int bit = 0; bit < 64 && i >= 0; bit++, i -= count, nonzero >>= 1, negative >>= 1) {
        p[i] = (int16_t)((nonzero & 1) - 2 * (negative & 1));
      }
    }
  }
}

VEC_INLINE uint32_t invert(int16_t *p, const int16_t *modulus, int degree, bool ternary) {
  const int count = VECTORS_FOR(degree + 1);
  gcd_state state = {0};
  slice_reversed(&state.f, modulus, degree + 1, count);
  slice_reversed(&state.g, p, degree, count);
  state.w.words[0][0][0] = 1;

  // After these steps f is the gcd, which is 1 or -1 if there is an inverse.
  const uint32_t minus_delta = run_steps(&state, count, 2 * degree - 1, ternary);
  gather_reversed(p, &state.v, vec64_first(mask_of((uint32_t)state.f.words[0][1][0])), degree,
                  count);
  secret_wipe(&state, sizeof state);
  return secret_mask_if_nonzero(minus_delta);
}

OUT_OF_LINE uint32_t gcd_invert_mod_2(int16_t *p, const int16_t *modulus, int degree) {
  return invert(p, modulus, degree, false);
}

OUT_OF_LINE uint32_t gcd_invert_mod_3(int16_t *p, const int16_t *modulus, int degree) {
  return invert(p, modulus, degree, true);
}
