// Four 32-bit lanes in C's own vector notation, whatever the width of a `vec`. Where there is no
// SIMD, the compiler splits them into scalars.
#ifndef CONCLAVE_VECTOR_QUAD_H
#define CONCLAVE_VECTOR_QUAD_H

#include "vector/vector.h"

typedef int32_t quad __attribute__((vector_size(16)));

#if VEC64_LANES == 2 // SIMD128

#define QUAD_HAS_WIDE_PRODUCTS

// Two 64-bit lanes, computed modulo 2^64.
typedef uint64_t wide __attribute__((vector_size(16)));

// The signed products of lanes 0 and 1, or of lanes 2 and 3.
VEC_INLINE wide multiply_low(quad a, quad b) { return (wide)wasm_i64x2_extmul_low_i32x4(a, b); }

VEC_INLINE wide multiply_high(quad a, quad b) { return (wide)wasm_i64x2_extmul_high_i32x4(a, b); }

// Lanes 0 and 1, as unsigned numbers.
VEC_INLINE wide widen_low(quad a) { return (wide)wasm_u64x2_extend_low_u32x4(a); }

// The low half of each lane of a, then of each lane of b.
VEC_INLINE quad low_words(wide a, wide b) {
  return __builtin_shufflevector((quad)a, (quad)b, 0, 2, 4, 6);
}

#endif

#endif
