// The vector vocabulary that the kernels are written in. Only this folder names intrinsics.
//
// A `vec` is VEC_BLOCKS blocks of 16 bytes, and no operation moves data between blocks. A kernel
// that is right for one block is therefore right for any number, once its strided loads and stores
// say where the other blocks lie. portable.h defines what each operation means.
//
// A `vec64` is VEC64_LANES 64-bit words that take C's bitwise operators.
#ifndef CONCLAVE_VECTOR_H
#define CONCLAVE_VECTOR_H

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The core treats words in memory as little-endian byte strings."
#endif

// For helpers that must be expanded in place, so that their vectors stay in registers.
#define VEC_INLINE static inline __attribute__((always_inline))

// For functions that work long enough that a call costs nothing. Link-time optimisation would copy
// them into every caller.
#define OUT_OF_LINE __attribute__((noinline))

// For a loop that the compiler would unroll to no purpose but its size.
#define ROLLED _Pragma("GCC unroll 1")

#if defined(__wasm_simd128__) && !defined(CONCLAVE_PORTABLE)
#include "vector/simd128.h"
#elif defined(__AVX2__) && !defined(CONCLAVE_PORTABLE)
#include "vector/avx2.h"
#else
#include "vector/portable.h"
#endif

// For a loop, and for a long helper with several callers, whose vectors should stay in registers.
// In plain C they do not fit, so unrolling or expanding would only add to the download.
#if VEC64_LANES == 1
#define IN_REGISTERS ROLLED
#define VEC_SHARED OUT_OF_LINE static
#else
#define IN_REGISTERS _Pragma("GCC unroll 8")
#define VEC_SHARED VEC_INLINE
#endif

#define VEC_BYTES (16 * VEC_BLOCKS)
#define VEC16_LANES (8 * VEC_BLOCKS)
#define VEC32_LANES (4 * VEC_BLOCKS)

// Transposes four blocks of four 32-bit lanes.
VEC_INLINE void vec_transpose32(vec *a, vec *b, vec *c, vec *d) {
  vec ab_low = vec_zip_low32(*a, *b), ab_high = vec_zip_high32(*a, *b);
  vec cd_low = vec_zip_low32(*c, *d), cd_high = vec_zip_high32(*c, *d);
  *a = vec_zip_low64(ab_low, cd_low);
  *b = vec_zip_high64(ab_low, cd_low);
  *c = vec_zip_low64(ab_high, cd_high);
  *d = vec_zip_high64(ab_high, cd_high);
}

#endif
