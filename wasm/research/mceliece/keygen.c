#include "keccak/sha3.h"
#include "research/mceliece/matrix.h"
#include "research/mceliece/upstream/permutation.h"

// More than `generate` and PQClean's functions under it use.
#define STACK_BYTES (2 * 1024 * 1024)

typedef struct {
  check_matrix matrix;
  uint64_t sort_keys[MCELIECE_MAX_N];
  int16_t ordering[MCELIECE_MAX_N];
  uint16_t element[MCELIECE_MAX_T];
  uint16_t goppa[MCELIECE_MAX_T + 1];
  uint8_t prefixed_seed[1 + MCELIECE_SEED_BYTES];
  // s ‖ the input of FieldOrdering ‖ that of Irreducible ‖ the next try's seed.
  uint8_t
      random[MCELIECE_MAX_N / 8 + 4 * MCELIECE_MAX_N + 2 * MCELIECE_MAX_T + MCELIECE_SEED_BYTES];
} workspace;

// PQClean's control bits take 10 bytes for each element of the field.
_Static_assert(sizeof(workspace) + 16 * MCELIECE_MAX_N <= STACK_BYTES, "the wipe must reach all");

// FieldOrdering. Fails if two of the random numbers are equal.
static bool order_field(workspace *work, const uint8_t *random, uint32_t m) {
  const uint32_t size = 1u << m;
  for (uint32_t i = 0; i < size; i++) {
    uint32_t number;
    memcpy(&number, random + 4 * i, sizeof number);
    work->sort_keys[i] = (uint64_t)number << m | i;
  }
  permutation_sort(work->sort_keys, size);
  uint32_t distinct = ~0u;
  for (uint32_t i = 1; i < size; i++) {
    distinct &=
        secret_mask_if_nonzero((uint32_t)((work->sort_keys[i - 1] ^ work->sort_keys[i]) >> m));
  }
  for (uint32_t i = 0; i < size; i++) {
    work->ordering[i] = (int16_t)(work->sort_keys[i] & (size - 1));
  }
  secret_declassify(&distinct, sizeof distinct); // a try that fails is thrown away
  return distinct;
}

OUT_OF_LINE static void generate(const mceliece_code *code, bool semi_systematic,
                                 uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const uint32_t m = code->m, t = code->t;
  const uint32_t ordering_at = code->n / 8, element_at = ordering_at + (4u << m);
  const uint32_t next_seed_at = element_at + 2 * t;
  workspace work;
  uint64_t pivots;

  work.prefixed_seed[0] = 64;
  work.goppa[t] = 1;
  do {
    memcpy(work.prefixed_seed + 1, seed, MCELIECE_SEED_BYTES);
    shake256(work.random, next_seed_at + MCELIECE_SEED_BYTES, work.prefixed_seed,
             sizeof work.prefixed_seed);
    seed = work.random + next_seed_at;
    field_load(work.element, work.random + element_at, t, m);
  } while (
      code->minimal_polynomial(work.goppa, work.element) != 0 ||
      !order_field(&work, work.random + ordering_at, m) ||
      !matrix_find_pivots(code, semi_systematic, &work.matrix, &pivots, work.ordering, work.goppa));

  matrix_write_public_key(code, &work.matrix, public_key, work.ordering, work.goppa);
  memcpy(secret_key, work.prefixed_seed + 1, MCELIECE_SEED_BYTES);
  memcpy(secret_key + MCELIECE_PIVOTS_AT, &pivots, sizeof pivots);
  memcpy(secret_key + MCELIECE_GOPPA_AT, work.goppa, 2 * t);
  permutation_control_bits(secret_key + MCELIECE_CONTROL_AT(t), work.ordering, m);
  memcpy(secret_key + MCELIECE_REJECTION_AT(m, t), work.random, code->n / 8);
}

// PQClean wipes nothing. Doing it here spares every other operation a wipe of this depth.
OUT_OF_LINE static void wipe_stack(void) {
  uint8_t frames[STACK_BYTES];
  secret_wipe(frames, sizeof frames);
}

void mceliece_keygen(const mceliece_code *code, bool semi_systematic, uint8_t *public_key,
                     uint8_t *secret_key, const uint8_t seed[MCELIECE_SEED_BYTES]) {
  generate(code, semi_systematic, public_key, secret_key, seed);
  wipe_stack();
}
