// Harvey's lazy butterflies, two layers to a pass. The four narrowest layers share one pass, in
// which each 16-byte block of a vector works on its own 16 coefficients.
#include "research/ring/ntt.h"

#define GROUP 16
#define GROUP_BYTES (GROUP * sizeof(uint32_t))

typedef struct {
  vec p, twice_p;
} modulus;

VEC_INLINE modulus modulus_of(const ntt_prime *prime) {
  return (modulus){vec_splat32(prime->p), vec_splat32(2 * prime->p)};
}

VEC_INLINE vec_constant32 root_for_all(const ntt_roots *roots, size_t k) {
  return (vec_constant32){vec_splat32(roots->values[k]), vec_splat32(roots->quotients[k])};
}

VEC_INLINE vec_constant32 root_by_block(const ntt_roots *roots, size_t k, size_t step) {
  return (vec_constant32){vec_splat_blocks32(roots->values + k, step),
                          vec_splat_blocks32(roots->quotients + k, step)};
}

VEC_INLINE vec_constant32 root_by_lane(const ntt_roots *roots, size_t k) {
  return (vec_constant32){vec_load(roots->values + k), vec_load(roots->quotients + k)};
}

// (x + wy, x - wy), from and to [0, 4p).
VEC_INLINE void split(vec *x, vec *y, vec_constant32 w, modulus m) {
  vec kept = vec_reduce_once32(*x, m.twice_p), turned = vec_mul_constant(*y, w, m.p);
  *x = vec_add32(kept, turned);
  *y = vec_sub32(vec_add32(kept, m.twice_p), turned);
}

// (x + y, w(x - y)), from and to [0, 2p).
VEC_INLINE void merge(vec *x, vec *y, vec_constant32 w, modulus m) {
  vec difference = vec_sub32(vec_add32(*x, m.twice_p), *y);
  *x = vec_reduce_once32(vec_add32(*x, *y), m.twice_p);
  *y = vec_mul_constant(difference, w, m.p);
}

// The roots of two layers: one for a whole span, and one for each of its halves.
typedef struct {
  vec_constant32 whole, low, high;
} root_triple;

typedef struct {
  vec a, b, c, d;
} quad;

VEC_INLINE void split_twice(quad *v, root_triple w, modulus m) {
  split(&v->a, &v->c, w.whole, m);
  split(&v->b, &v->d, w.whole, m);
  split(&v->a, &v->b, w.low, m);
  split(&v->c, &v->d, w.high, m);
}

VEC_INLINE void merge_twice(quad *v, root_triple w, modulus m) {
  merge(&v->a, &v->b, w.low, m);
  merge(&v->c, &v->d, w.high, m);
  merge(&v->a, &v->c, w.whole, m);
  merge(&v->b, &v->d, w.whole, m);
}

VEC_INLINE quad load_quad(const uint32_t *from, size_t step) {
  return (quad){vec_load(from), vec_load(from + step), vec_load(from + 2 * step),
                vec_load(from + 3 * step)};
}

VEC_INLINE void store_quad(uint32_t *to, size_t step, quad v) {
  vec_store(to, v.a);
  vec_store(to + step, v.b);
  vec_store(to + 2 * step, v.c);
  vec_store(to + 3 * step, v.d);
}

VEC_INLINE quad load_groups(const uint32_t *from) {
  return (quad){vec_load_blocks(from, GROUP_BYTES), vec_load_blocks(from + 4, GROUP_BYTES),
                vec_load_blocks(from + 8, GROUP_BYTES), vec_load_blocks(from + 12, GROUP_BYTES)};
}

VEC_INLINE void store_groups(uint32_t *to, quad v) {
  vec_store_blocks(to, GROUP_BYTES, v.a);
  vec_store_blocks(to + 4, GROUP_BYTES, v.b);
  vec_store_blocks(to + 8, GROUP_BYTES, v.c);
  vec_store_blocks(to + 12, GROUP_BYTES, v.d);
}

VEC_INLINE root_triple span_roots(const ntt_roots *roots, size_t k) {
  return (root_triple){root_for_all(roots, k), root_for_all(roots, 2 * k),
                       root_for_all(roots, 2 * k + 1)};
}

// For distances 8 and 4 within a group.
VEC_INLINE root_triple group_roots(const ntt_roots *roots, size_t n, size_t group) {
  size_t k = n / GROUP + group;
  return (root_triple){root_by_block(roots, k, 1), root_by_block(roots, 2 * k, 2),
                       root_by_block(roots, 2 * k + 1, 2)};
}

// For distances 2 and 1, once a group is transposed.
VEC_INLINE root_triple lane_roots(const ntt_roots *roots, size_t n, size_t group) {
  size_t k = n / 4 + 4 * group;
  return (root_triple){root_by_lane(roots, k), root_by_lane(roots, k + n / 4),
                       root_by_lane(roots, k + n / 2)};
}

// With an odd number of layers, the widest has a pass to itself.
static size_t spans_after_lone_layer(size_t n) { return __builtin_ctz((unsigned)n) % 2 ? 2 : 1; }

VEC_INLINE vec reduce_fully(vec a, modulus m) {
  return vec_reduce_once32(vec_reduce_once32(a, m.twice_p), m.p);
}

OUT_OF_LINE void ntt_forward(const ntt_prime *prime, uint32_t *values) {
  const ntt_roots *roots = &prime->forward;
  const modulus m = modulus_of(prime);
  const size_t n = prime->n;
  size_t spans = spans_after_lone_layer(n);
  if (spans == 2) {
    const vec_constant32 w = root_for_all(roots, 1);
    for (uint32_t *at = values; at < values + n / 2; at += VEC32_LANES) {
      vec x = vec_load(at), y = vec_load(at + n / 2);
      split(&x, &y, w, m);
      vec_store(at, x);
      vec_store(at + n / 2, y);
    }
  }
  for (size_t step = n >> (spans + 1); step >= GROUP; spans *= 4, step /= 4) {
    for (size_t span = 0; span < spans; span++) {
      const root_triple w = span_roots(roots, spans + span);
      uint32_t *start = values + 4 * step * span;
      for (uint32_t *at = start; at < start + step; at += VEC32_LANES) {
        quad v = load_quad(at, step);
        split_twice(&v, w, m);
        store_quad(at, step, v);
      }
    }
  }
  for (size_t group = 0; group < n / GROUP; group += VEC_BLOCKS) {
    quad v = load_groups(values + GROUP * group);
    split_twice(&v, group_roots(roots, n, group), m);
    vec_transpose32(&v.a, &v.b, &v.c, &v.d);
    split_twice(&v, lane_roots(roots, n, group), m);
    store_groups(values + GROUP * group, (quad){reduce_fully(v.a, m), reduce_fully(v.b, m),
                                                reduce_fully(v.c, m), reduce_fully(v.d, m)});
  }
}

OUT_OF_LINE void ntt_inverse(const ntt_prime *prime, uint32_t *values) {
  const ntt_roots *roots = &prime->inverse;
  const modulus m = modulus_of(prime);
  const size_t n = prime->n;
  for (size_t group = 0; group < n / GROUP; group += VEC_BLOCKS) {
    quad v = load_groups(values + GROUP * group);
    merge_twice(&v, lane_roots(roots, n, group), m);
    vec_transpose32(&v.a, &v.b, &v.c, &v.d);
    merge_twice(&v, group_roots(roots, n, group), m);
    store_groups(values + GROUP * group, v);
  }
  for (size_t step = GROUP, spans = n / (4 * GROUP); spans > 0; spans /= 4, step *= 4) {
    for (size_t span = 0; span < spans; span++) {
      const root_triple w = span_roots(roots, spans + span);
      uint32_t *start = values + 4 * step * span;
      for (uint32_t *at = start; at < start + step; at += VEC32_LANES) {
        quad v = load_quad(at, step);
        merge_twice(&v, w, m);
        store_quad(at, step, v);
      }
    }
  }
  if (spans_after_lone_layer(n) == 2) {
    const vec_constant32 w = root_for_all(roots, 1);
    for (uint32_t *at = values; at < values + n / 2; at += VEC32_LANES) {
      vec x = vec_load(at), y = vec_load(at + n / 2);
      merge(&x, &y, w, m);
      vec_store(at, x);
      vec_store(at + n / 2, y);
    }
  }
  const vec_constant32 scale = vec_splat_constant(prime->n_inverse);
  for (uint32_t *at = values; at < values + n; at += VEC32_LANES) {
    vec_store(at, vec_reduce_once32(vec_mul_constant(vec_load(at), scale, m.p), m.p));
  }
}

OUT_OF_LINE void ntt_multiply(const ntt_prime *prime, uint32_t *product, const uint32_t *a,
                              const uint32_t *b) {
  const vec p = vec_splat32(prime->p), p_inverse = vec_splat32(prime->p_inverse);
  for (size_t i = 0, n = prime->n; i < n; i += VEC32_LANES) {
    // Montgomery's reduction leaves xy / 2^32, in (0, 2p).
    vec x = vec_load(a + i), y = vec_load(b + i);
    vec excess = vec_mul_high32(vec_mul32(vec_mul32(x, y), p_inverse), p);
    vec divided = vec_sub32(vec_add32(vec_mul_high32(x, y), p), excess);
    vec_store(product + i, vec_reduce_once32(divided, p));
  }
}
