// MatGen: the Goppa code's parity-check matrix in systematic form.
#ifndef CONCLAVE_MCELIECE_MATRIX_H
#define CONCLAVE_MCELIECE_MATRIX_H

#include "research/mceliece/field.h"

// Its owner wipes it.
typedef struct {
  vec64 rows[MCELIECE_MAX_M * MCELIECE_MAX_T * MAX_BLOCKS];
  field_block support[MAX_BLOCKS];
  field_block terms[MAX_BLOCKS];
  uint32_t width; // of a row, in blocks
} check_matrix;

// Whether the code has the form. In the semi-systematic form, this also reorders the support so
// that it has the systematic one. `pivots` records which of 64 columns were moved forward.
bool matrix_find_pivots(const mceliece_code *code, bool semi_systematic, check_matrix *matrix,
                        uint64_t *pivots, int16_t *ordering, const uint16_t *goppa);

// For an ordering that matrix_find_pivots has accepted.
void matrix_write_public_key(const mceliece_code *code, check_matrix *matrix, uint8_t *public_key,
                             const int16_t *ordering, const uint16_t *goppa);

#endif
