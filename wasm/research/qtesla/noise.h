// The secret polynomials s and e_1 to e_k, which a key holds as signed bytes.
#ifndef CONCLAVE_QTESLA_NOISE_H
#define CONCLAVE_QTESLA_NOISE_H

#include "research/qtesla/expand.h"

// GaussSampler of the specification, with σ = 8.5.
void qtesla_draw_noise(int8_t noise[QTESLA_N], const uint8_t seed[QTESLA_SEED_BYTES],
                       uint32_t attempt);

// checkS and checkE: whether the h largest magnitudes sum to at most QTESLA_KEY_BOUND. Only the
// answer is revealed.
bool qtesla_is_small(const int8_t noise[QTESLA_N]);

void qtesla_poly_from_noise(qtesla_poly *p, const int8_t noise[QTESLA_N]);

#endif
