// Left alone at -O3, the compiler unrolls and inlines this code to no purpose but its size.
#ifndef CONCLAVE_X25519_HINTS_H
#define CONCLAVE_X25519_HINTS_H

#define INLINED static inline __attribute__((always_inline))
#define OUTLINED __attribute__((noinline))
#define RUNS_ONCE __attribute__((cold, noinline))

#define UNROLLED _Pragma("GCC unroll 10")

#endif
