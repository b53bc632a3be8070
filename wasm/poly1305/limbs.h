// What the scalar and the vector parts of Poly1305 share.
#ifndef CONCLAVE_POLY1305_LIMBS_H
#define CONCLAVE_POLY1305_LIMBS_H

#include "poly1305/poly1305.h"
#include "vector/rows.h"

#define LIMBS POLY1305_LIMBS
#define LIMB_MASK 0x3ffffff
#define BLOCK_BYTES 16
// The bit above a whole block, within the top limb.
#define BIT_128 (1u << 24)

#define UNROLLED _Pragma("GCC unroll 10")

#if ROW32_LANES > 1
// Deals `rows` rows of n = ROW32_LANES blocks out to n lanes, each of which runs Horner's rule in
// `power`. For power = r^n, absorbing the n results does what absorbing the blocks would do. `sum`
// joins the first block. Limbs of both enter below 2^26 + 2^13, and the results' are below 2^28.
void poly1305_condense(row32 results[LIMBS], const uint32_t sum[LIMBS], const uint32_t power[LIMBS],
                       const uint8_t *blocks, size_t rows);
#endif

#endif
