// qTESLA-p-I's parameters, and its arithmetic in Z_q[x]/(x^n + 1).
#ifndef CONCLAVE_QTESLA_POLY_H
#define CONCLAVE_QTESLA_POLY_H

#include <stdbool.h>
#include <stdint.h>

#define QTESLA_N 1024
#define QTESLA_Q 343576577
// The number of Ring-LWE samples in a public key.
#define QTESLA_K 4
// The number of ±1 in a challenge.
#define QTESLA_H 25
// The bound on a mask's coefficients.
#define QTESLA_B 524287
// The bound on the coefficients of s·c and e·c: both S and E.
#define QTESLA_KEY_BOUND 554
#define QTESLA_Z_BOUND (QTESLA_B - QTESLA_KEY_BOUND)
// The number of bits that rounding drops.
#define QTESLA_D 22

// Coefficients are in [0, 2q), and in [0, q) where a function here wrote them.
typedef struct {
  _Alignas(32) uint32_t at[QTESLA_N];
} qtesla_poly;

// Values in [0, q), in the order of ntt_forward.
typedef struct {
  _Alignas(32) uint32_t at[QTESLA_N];
} qtesla_values;

// -p, p and -p again, in [0, q]. Each ±x^i·p is a window of these.
typedef struct {
  _Alignas(32) uint32_t at[3 * QTESLA_N];
} qtesla_shifts;

// Each term is x^i with i below 2n, where x^n is -1.
typedef struct {
  uint32_t exponents[QTESLA_H];
} qtesla_challenge;

// For each value in the specification's order, its index in ours.
const uint16_t *qtesla_value_order(void);

// Multiplies each of a_1 to a_k by the same polynomial.
void qtesla_multiply(qtesla_poly products[QTESLA_K], const qtesla_values a[QTESLA_K],
                     const qtesla_poly *factor);

void qtesla_add(qtesla_poly *sum, const qtesla_poly *addend);

void qtesla_shifts_of(qtesla_shifts *shifts, const qtesla_poly *p);

// Adds p·c, or subtracts it. The challenge is public.
void qtesla_add_product(qtesla_poly *sum, const qtesla_shifts *p, const qtesla_challenge *c,
                        bool is_subtracted);

// The next three take coefficients in [0, q). This gives [v]_M, a byte for each.
void qtesla_round(uint8_t high[QTESLA_N], const qtesla_poly *v);

// These two reveal their answer, and not which coefficient decided it.
bool qtesla_is_short(const qtesla_poly *z);
// Whether adding e·c can neither change [w]_M nor wrap round q.
bool qtesla_rounds_safely(const qtesla_poly *w);

#endif
