// NTRU's polynomials. With Φ = 1 + x + … + x^(n-1), the specification's rings are R/q, modulo q
// and x^n - 1, and S/q and S/3, modulo Φ. A canonical member of S has no term in x^(n-1).
#ifndef CONCLAVE_NTRU_POLY_H
#define CONCLAVE_NTRU_POLY_H

#include <stdint.h>

#include "research/pow2/multiply.h"
#include "research/pow2/pack.h"
#include "vector/vector.h"

typedef struct {
  pow2_ring ring; // n - 1 is a multiple of 4
  int q_bits;
  int weight; // of g and m in HPS. HRSS fixes none, and has 0.
} ntru_parameters;

// Coefficients modulo q are kept modulo 2^16, and ternary ones as -1, 0 or 1. Those from n on mean
// nothing, but are read, so a polynomial starts out zeroed.
typedef struct {
  POW2_ALIGNED int16_t at[POW2_MAX_PADDED];
} ntru_poly;

#define NTRU_EACH_VECTOR(i, set) for (int i = 0, end = (set)->ring.n; i < end; i += VEC16_LANES)

#define NTRU_TERNARY_BYTES(n) (((n) + 3) / 5)
#define NTRU_MOD_Q_BYTES(n, q_bits) POW2_PACKED_BYTES((n) - 1, q_bits)
#define NTRU_IID_BYTES(n) ((n) - 1)
#define NTRU_FIXED_TYPE_BYTES(n) POW2_PACKED_BYTES((n) - 1, 30)

// poly.c

// Adds `factor` times `term`.
void ntru_add_multiple(const ntru_parameters *set, ntru_poly *sum, int factor,
                       const ntru_poly *term);
// The two must differ.
void ntru_times_x_minus_1(const ntru_parameters *set, ntru_poly *product, const ntru_poly *p);
// Takes each coefficient to its residue from -q/2 to q/2 - 1.
void ntru_centre(const ntru_parameters *set, ntru_poly *p);
void ntru_reduce_mod_phi(const ntru_parameters *set, ntru_poly *p);
// To the canonical member of S/3. Coefficients must be below 2^13 in magnitude.
void ntru_reduce_to_s3(const ntru_parameters *set, ntru_poly *p);
// Adds Lift(m), using `spare` as working space.
void ntru_add_lift(const ntru_parameters *set, ntru_poly *sum, int sign, const ntru_poly *m,
                   ntru_poly spare[2]);
// The value at x = 1, modulo 2^16.
int16_t ntru_sum(const ntru_parameters *set, const ntru_poly *p);

// encode.c

// These take and give canonical members of S/3.
void ntru_pack_s3(const ntru_parameters *set, uint8_t *bytes, const ntru_poly *p);
void ntru_unpack_s3(const ntru_parameters *set, ntru_poly *p, const uint8_t *bytes);
// Leaves out the last coefficient, which is zero in S/q and implied in a multiple of x - 1.
void ntru_pack_mod_q(const ntru_parameters *set, uint8_t *bytes, const ntru_poly *p);
void ntru_unpack_sq(const ntru_parameters *set, ntru_poly *p, const uint8_t *bytes);
void ntru_unpack_rq0(const ntru_parameters *set, ntru_poly *p, const uint8_t *bytes);

// sample.c

// The specification's Sample_fg and Sample_rm.
void ntru_sample_key(const ntru_parameters *set, ntru_poly *f, ntru_poly *g, const uint8_t *bits);
void ntru_sample_plain_text(const ntru_parameters *set, ntru_poly *r, ntru_poly *m,
                            const uint8_t *bits);

// invert.c

// Canonical inverses modulo Φ and 2 or 3. Φ is irreducible for both, so only zero has none, and it
// gives zero. Modulo 3, p must be canonical.
void ntru_invert_mod_2(const ntru_parameters *set, ntru_poly *inverse, const ntru_poly *p);
void ntru_invert_mod_3(const ntru_parameters *set, ntru_poly *inverse, const ntru_poly *p);

#endif
