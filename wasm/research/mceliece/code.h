// Classic McEliece's parameter sets and the Niederreiter layer under its KEM. Names in capitals,
// such as Encode, are those of the round-4 specification.
#ifndef CONCLAVE_MCELIECE_CODE_H
#define CONCLAVE_MCELIECE_CODE_H

#include <stdbool.h>
#include <stdint.h>

#include "vector/vector.h"

// Name, field bits m, code length n and error weight t.
#define MCELIECE_SIZES(EACH)                                                                       \
  EACH(348864, 12, 3488, 64)                                                                       \
  EACH(460896, 13, 4608, 96)                                                                       \
  EACH(6688128, 13, 6688, 128)                                                                     \
  EACH(6960119, 13, 6960, 119)                                                                     \
  EACH(8192128, 13, 8192, 128)

#define MCELIECE_SIZE_COUNT 5
#define MCELIECE_MAX_M 13
#define MCELIECE_MAX_N 8192
#define MCELIECE_MAX_T 128

// Seeds, coins and shared secrets all have this length.
#define MCELIECE_SEED_BYTES 32

#define MCELIECE_SYNDROME_BYTES(m, t) (((m) * (t) + 7) / 8)
#define MCELIECE_ROW_BYTES(m, n, t) (((n) - (m) * (t) + 7) / 8)
#define MCELIECE_PUBLIC_KEY_BYTES(m, n, t) ((m) * (t) * MCELIECE_ROW_BYTES(m, n, t))

// A secret key is δ ‖ pivot columns ‖ g ‖ the control bits of the support's permutation ‖ s.
#define MCELIECE_PIVOTS_AT MCELIECE_SEED_BYTES
#define MCELIECE_GOPPA_AT (MCELIECE_PIVOTS_AT + 8)
#define MCELIECE_CONTROL_AT(t) (MCELIECE_GOPPA_AT + 2 * (t))
#define MCELIECE_REJECTION_AT(m, t) (MCELIECE_CONTROL_AT(t) + (2 * (m) - 1) * (1 << (m)) / 16)
#define MCELIECE_SECRET_KEY_BYTES(m, n, t) (MCELIECE_REJECTION_AT(m, t) + (n) / 8)

// The functions are PQClean's, which it specialises for each size.
typedef struct {
  uint32_t m;
  uint32_t n;
  uint32_t t;
  // Irreducible. Gives the t low coefficients, or returns nonzero.
  int (*minimal_polynomial)(uint16_t *polynomial, uint16_t *element);
  // From 2t power sums to the t + 1 coefficients of the error locator.
  void (*berlekamp_massey)(uint16_t *locator, uint16_t *sums);
  // Permutes 2^m bits by a Beneš network.
  void (*permute)(uint8_t *bits, const uint8_t *control, int inverse);
} mceliece_code;

#define MCELIECE_DECLARE(name, m, n, t) extern const mceliece_code mceliece_code_##name;
MCELIECE_SIZES(MCELIECE_DECLARE)

// A block is as many positions of the code as a vector has bits.
#define BLOCK_BITS (64 * VEC64_LANES)
#define MAX_BLOCKS (MCELIECE_MAX_N / BLOCK_BITS)

static inline uint32_t blocks_for(uint32_t bits) { return (bits + BLOCK_BITS - 1) / BLOCK_BITS; }

// One bit for each position. Those from n up are zero in an error vector.
typedef union {
  vec64 blocks[MAX_BLOCKS];
  uint64_t words[MCELIECE_MAX_N / 64];
  uint8_t bytes[MCELIECE_MAX_N / 8];
} bit_string;

static inline uint32_t bit_string_weight(const bit_string *bits) {
  // Not the compiler's population count, which on some targets is a table.
  uint64_t sums = 0;
  for (size_t i = 0; i < MCELIECE_MAX_N / 64; i++) {
    uint64_t x = bits->words[i];
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
    sums += (x + (x >> 8)) & 0x00ff00ff00ff00ff;
  }
  return (uint32_t)(sums * 0x0001000100010001 >> 48);
}

// keygen.c

// SeededKeyGen, in the semi-systematic form for the "f" sets. It needs 2 MiB of stack, all of which
// it wipes.
void mceliece_keygen(const mceliece_code *code, bool semi_systematic, uint8_t *public_key,
                     uint8_t *secret_key, const uint8_t seed[MCELIECE_SEED_BYTES]);

// encode.c

// One try of FixedWeight. It reads 4t random bytes, or 2t where n = 2^m.
bool mceliece_try_error(const mceliece_code *code, bit_string *error, const uint8_t *random);

// FixedWeight, drawing from SHAKE256(coins).
void mceliece_sample_error(const mceliece_code *code, bit_string *error,
                           const uint8_t coins[MCELIECE_SEED_BYTES]);

// Whether the bits that pad each row to whole bytes are zero.
bool mceliece_is_public_key(const mceliece_code *code, const uint8_t *public_key);

void mceliece_encode(const mceliece_code *code, uint8_t *syndrome, const uint8_t *public_key,
                     const bit_string *error);

// decode.c

// Decode. Returns zero if the error has weight t and this very syndrome, and else all ones.
uint32_t mceliece_decode(const mceliece_code *code, bit_string *error, const uint8_t *syndrome,
                         const uint8_t *secret_key);

#endif
