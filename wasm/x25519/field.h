// Arithmetic modulo p = 2^255 - 19 on two elements at once, called lane 0 and lane 1.
//
// An element has ten signed limbs, alternately of 26 and 25 bits: limb i weighs 2^ceil(25.5 i). It
// has size s if every even limb is within s * 1.01 * 2^25 of zero and every odd limb within half
// that. Sizes add under addition and subtraction.
#ifndef CONCLAVE_X25519_FIELD_H
#define CONCLAVE_X25519_FIELD_H

#include <stdint.h>

#include "common/secret.h"
#include "vector/quad.h"
#include "x25519/hints.h"

#define FIELD_LIMBS 10
#define FIELD_QUADS 5

// Each quad is an even limb of both lanes, then the next odd limb of both.
typedef union {
  quad quads[FIELD_QUADS];
  int32_t limbs[FIELD_LIMBS][2];
} field_pair;

static const field_pair FIELD_ONE = {{{1, 1, 0, 0}}};

static inline int limb_width(int i) { return 26 - i % 2; }

// One element and one small integer, laid out to be multiplied by many times.
typedef struct {
#ifdef QUAD_HAS_WIDE_PRODUCTS
  quad parts[2 * FIELD_QUADS];
#else
  field_pair element;
  int32_t small;
#endif
} fixed_factors;

// In every function here, the output may be one of the inputs.

void field_add(field_pair *out, const field_pair *a, const field_pair *b);
void field_sum_and_difference(field_pair *sum, field_pair *difference, const field_pair *a,
                              const field_pair *b);

// Lane `a_lane` of a beside lane `b_lane` of b.
void field_join(field_pair *out, const field_pair *a, int a_lane, const field_pair *b, int b_lane);

// These take size 2 and return size 1.
void field_multiply(field_pair *out, const field_pair *a, const field_pair *b);
void field_square(field_pair *out, const field_pair *a);

// Takes lane 0 of a, of size 2, and an integer in [0, 2^17).
void field_fix_factors(fixed_factors *out, const field_pair *a, int32_t small);

// Lane 0 times the fixed element and lane 1 times the small integer. Takes size 2, returns size 1.
void field_multiply_fixed(field_pair *out, const field_pair *a, const fixed_factors *factors);

// Takes size 2 and returns size 1. Zero maps to zero.
void field_invert(field_pair *out, const field_pair *a);

// Puts the low 255 bits in both lanes, with size 2.
void field_from_bytes(field_pair *out, const uint8_t bytes[32]);

// Takes size 1 and writes the representative in [0, p).
void field_to_bytes(uint8_t bytes[32], const field_pair *a, int lane);

static inline quad quad_swap_lanes(quad a) { return (quad){a[1], a[0], a[3], a[2]}; }

static inline quad quad_join(quad a, int a_lane, quad b, int b_lane) {
  return (quad){a[a_lane], b[b_lane], a[2 + a_lane], b[2 + b_lane]};
}

// All ones if the top bit is set. The first barrier keeps LLVM from seeing a comparison and writing
// a `select`, which Binaryen widens to vectors and V8 may compile to a branch.
static inline int32_t mask_if_top_bit(uint32_t value) {
  return (int32_t)secret_barrier((uint32_t)((int32_t)secret_barrier(value) >> 31));
}

// All ones in each lane whose value is not zero.
static inline quad quad_mask_if_nonzero(uint32_t lane_0, uint32_t lane_1) {
  const int32_t first = mask_if_top_bit(lane_0 | (0u - lane_0));
  const int32_t second = mask_if_top_bit(lane_1 | (0u - lane_1));
  return (quad){first, second, first, second};
}

static inline quad quad_select(quad mask, quad if_set, quad if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

#endif
