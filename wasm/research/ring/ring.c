#include "research/ring/ring.h"

#include "common/secret.h"
#include "research/ring/residues.h"

void ring_init(ring *r, const ring_parameters *parameters) {
  const uint32_t *primes = parameters->primes;
  r->n = parameters->n;
  r->q = parameters->q;
  for (r->prime_count = 0; r->prime_count < RING_MAX_PRIMES && primes[r->prime_count] != 0;
       r->prime_count++) {
    ntt_init(&r->primes[r->prime_count], r->n, primes[r->prime_count]);
  }
  r->is_split = r->prime_count <= 2 && r->q == (uint64_t)primes[0] * (primes[1] ? primes[1] : 1);
  residues_init(r);
}

static size_t residue_bytes(const ring *r) { return sizeof(uint32_t) * r->prime_count * r->n; }

void ring_factor_from(const ring *r, ring_factor *factor, const ring_integers *integers) {
  residues_transform(r, factor->residues, integers, RESIDUES_MONTGOMERY);
}

void ring_element_from(const ring *r, ring_element *element, const ring_integers *integers) {
  if (r->is_split) {
    residues_transform(r, element->residues, integers, RESIDUES_PLAIN);
    return;
  }
  const vec64 q = vec64_splat(r->q);
  for (size_t i = 0, n = r->n; i < n; i += VEC64_LANES) {
    vec64_store(element->coefficients.at + i,
                vec64_reduce_once(vec64_load(integers->at + i) + q, q));
  }
}

OUT_OF_LINE void ring_coefficients(const ring *r, ring_integers *coefficients,
                                   const ring_element *element) {
  if (!r->is_split) {
    memcpy(coefficients->at, element->coefficients.at, r->n * sizeof(int64_t));
    return;
  }
  ring_element copy;
  memcpy(copy.residues, element->residues, residue_bytes(r));
  residues_recombine(r, coefficients, copy.residues);
  secret_wipe(copy.residues, residue_bytes(r));
}

VEC_INLINE void add_or_subtract(const ring *r, ring_element *result, const ring_element *a,
                                const ring_element *b, bool subtract) {
  const size_t n = r->n;
  if (!r->is_split) {
    const vec64 q = vec64_splat(r->q);
    for (size_t i = 0; i < n; i += VEC64_LANES) {
      vec64 x = vec64_load(a->coefficients.at + i), y = vec64_load(b->coefficients.at + i);
      if (subtract) {
        y = q - y;
      }
      vec64_store(result->coefficients.at + i, vec64_reduce_once(x + y, q));
    }
    return;
  }
  for (size_t k = 0; k < r->prime_count; k++) {
    const vec p = vec_splat32(r->primes[k].p);
    for (size_t i = k * n; i < (k + 1) * n; i += VEC32_LANES) {
      vec x = vec_load(a->residues + i), y = vec_load(b->residues + i);
      vec sum = vec_add32(x, subtract ? vec_sub32(p, y) : y);
      vec_store(result->residues + i, vec_reduce_once32(sum, p));
    }
  }
}

OUT_OF_LINE void ring_add(const ring *r, ring_element *sum, const ring_element *a,
                          const ring_element *b) {
  add_or_subtract(r, sum, a, b, false);
}

OUT_OF_LINE void ring_subtract(const ring *r, ring_element *difference, const ring_element *a,
                               const ring_element *b) {
  add_or_subtract(r, difference, a, b, true);
}

static void multiply_residues(const ring *r, uint32_t *product, const uint32_t *a,
                              const uint32_t *b) {
  for (size_t k = 0, row = 0; k < r->prime_count; k++, row += r->n) {
    ntt_multiply(&r->primes[k], product + row, a + row, b + row);
  }
}

OUT_OF_LINE void ring_multiply(const ring *r, ring_element *product, const ring_element *a,
                               const ring_factor *b) {
  if (r->is_split) {
    multiply_residues(r, product->residues, a->residues, b->residues);
    return;
  }
  ring_factor exact;
  residues_transform(r, exact.residues, &a->coefficients, RESIDUES_PLAIN);
  multiply_residues(r, exact.residues, exact.residues, b->residues);
  residues_recombine(r, &product->coefficients, exact.residues);
  secret_wipe(exact.residues, residue_bytes(r));
}
