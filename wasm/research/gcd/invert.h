// Inverses of polynomials with coefficients modulo 2 or 3.
#ifndef CONCLAVE_GCD_INVERT_H
#define CONCLAVE_GCD_INVERT_H

#include <stdint.h>

#define GCD_MAX_DEGREE 863

// These replace the `degree` coefficients of p with those of its inverse modulo a monic polynomial,
// whose degree is at least 256. They return all ones if there is no inverse, and else zero. Modulo
// 3, coefficients are -1, 0 or 1.
uint32_t gcd_invert_mod_2(int16_t *p, const int16_t *modulus, int degree);
uint32_t gcd_invert_mod_3(int16_t *p, const int16_t *modulus, int degree);

#endif
