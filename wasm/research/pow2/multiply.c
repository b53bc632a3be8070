// Multiplying by a is applying the Toeplitz matrix whose entry (i, j) is t[i - j], where t is a,
// continued to negative indices by the ring's rule. In that form the product needs no reduction, n
// can be padded freely, and the splitting formulas divide by nothing, so no bit is lost.
//
// A matrix of some size is passed as a pointer to t[0], with t[-size] to t[size - 1] readable.
#include "research/pow2/multiply.h"

#include "vector/lanes.h"

#define LANES VEC16_LANES

// With 4 vectors a side, the sums, the factors and a diagonal fit in 16 registers.
#define MAX_TILE 4

// Schoolbook, for a matrix of `side` vectors. Columns that lie a whole vector apart meet the same
// diagonals, so taking them together makes side² products out of 3·side - 1 loads.
VEC_INLINE void apply_tile(int16_t *out, const int16_t *t, const int16_t *v, int side) {
  vec sums[MAX_TILE];
#pragma GCC unroll 4
  for (int row = 0; row < side; row++) {
    sums[row] = vec_zero();
  }
#pragma GCC unroll 1
  for (int lane = 0; lane < LANES; lane++) {
    // V8 makes slower code if all the factors are loaded before the diagonals.
    vec diagonals[2 * MAX_TILE - 1];
#pragma GCC unroll 4
    for (int column = 0; column < side; column++) {
      const vec factor = vec_broadcast16(v + column * LANES + lane);
#pragma GCC unroll 4
      for (int row = 0; row < side; row++) {
        vec *diagonal = &diagonals[side - 1 + row - column];
        if (row == 0 || column == 0) {
          *diagonal = vec_load_shared(t + (row - column) * LANES - lane);
        }
        sums[row] = vec_add16(sums[row], vec_mul16(*diagonal, factor));
      }
    }
  }
#pragma GCC unroll 4
  for (int row = 0; row < side; row++) {
    vec_store(out + row * LANES, sums[row]);
  }
}

typedef void applier(int16_t *out, const int16_t *t, const int16_t *v, int size, int16_t *scratch);

// Splits into ways × ways blocks, and multiplies ways·(ways + 1)/2 of them. With the parts w of the
// vector numbered from its end, block (i, j) depends only on i + j. Call it H[i + j]. Then
//   out[i] = (Σ_j H[i + j])·w[i] + Σ_(j ≠ i) H[i + j]·(w[j] - w[i]),
// and each term of the second sum serves out[j] too, with the other sign.
VEC_INLINE void apply_split(int16_t *out, const int16_t *t, const int16_t *v, int part,
                            int16_t *scratch, int ways, applier *apply_part) {
  const int16_t *first_block = t - (ways - 1) * part;
  const int16_t *last_part = v + (ways - 1) * part;

  // The rows' sums are overlapping windows on one sequence.
  int16_t *row_sums = scratch + part, *rest = row_sums + ways * part;
  for (int k = -part; k < ways * part; k += LANES) {
    vec sum = vec_load(first_block + k);
    for (int j = 1; j < ways; j++) {
      sum = vec_add16(sum, vec_load(first_block + j * part + k));
    }
    vec_store(row_sums + k, sum);
  }
  for (int i = 0; i < ways; i++) {
    apply_part(out + i * part, row_sums + i * part, last_part - i * part, part, rest);
  }

  int16_t *difference = scratch, *term = scratch + part;
  for (int j = 1; j < ways; j++) {
    for (int i = 0; i < j; i++) {
      const int16_t *w_i = last_part - i * part, *w_j = last_part - j * part;
      for (int k = 0; k < part; k += LANES) {
        vec_store(difference + k, vec_sub16(vec_load(w_j + k), vec_load(w_i + k)));
      }
      apply_part(term, first_block + (i + j) * part, difference, part, rest);
      int16_t *out_i = out + i * part, *out_j = out + j * part;
      for (int k = 0; k < part; k += LANES) {
        vec shared = vec_load(term + k);
        vec_store(out_i + k, vec_add16(vec_load(out_i + k), shared));
        vec_store(out_j + k, vec_sub16(vec_load(out_j + k), shared));
      }
    }
  }
}

OUT_OF_LINE static void apply_tile_of_3(int16_t *out, const int16_t *t, const int16_t *v, int size,
                                        int16_t *scratch) {
  (void)size, (void)scratch;
  apply_tile(out, t, v, 3);
}

OUT_OF_LINE static void apply_tile_of_4(int16_t *out, const int16_t *t, const int16_t *v, int size,
                                        int16_t *scratch) {
  (void)size, (void)scratch;
  apply_tile(out, t, v, 4);
}

// The last split is most of the splitting, so it has its own cases, with constant loop bounds.
void pow2_apply(int16_t *out, const int16_t *t, const int16_t *v, int size, int16_t *scratch) {
  const int vectors = (int)((unsigned)size / LANES);
  if (vectors == 6) {
    apply_split(out, t, v, 3 * LANES, scratch, 2, apply_tile_of_3);
  } else if (vectors == 8) {
    apply_split(out, t, v, 4 * LANES, scratch, 2, apply_tile_of_4);
  } else if (vectors == 9) {
    apply_split(out, t, v, 3 * LANES, scratch, 3, apply_tile_of_3);
  } else if (vectors & 1) {
    apply_split(out, t, v, size / 3, scratch, 3, pow2_apply);
  } else {
    apply_split(out, t, v, size >> 1, scratch, 2, pow2_apply);
  }
}

OUT_OF_LINE void pow2_multiply(const pow2_ring *ring, int16_t *product, const int16_t *a,
                               const int16_t *b, int16_t *scratch) {
  const int n = ring->n, padded = ring->padded;
  int16_t *t = scratch + padded, *v = t + padded;
  const vec wrap = vec_splat16(ring->wrap), zero = vec_zero();

  // Diagonals beyond ±n meet only the vector's padding or the product's, so any value will do.
  for (int k = 0; k < padded - n; k += LANES) {
    vec_store(t - padded + k, zero);
  }
  for (int k = 0; k < n; k += LANES) {
    vec_store(t - n + k, vec_mul16(vec_load(a + k), wrap));
  }
  for (int k = 0; k < padded; k += LANES) {
    vec_store(t + k, vec_load(a + k));
    vec_store(v + k, vec_load(b + k));
  }
  for (int k = n; k < padded; k += LANES) {
    vec_store(v + k, zero);
  }
  pow2_apply(product, t, v, padded, v + padded);
}

OUT_OF_LINE void pow2_apply_wide(int16_t *high, int16_t *low, const int16_t *t, const int16_t *v,
                                 int size, int16_t *scratch) {
  const vec radix = vec_splat16(POW2_RADIX), reciprocal = vec_splat16((1 << 15) / POW2_RADIX);
  int16_t *digits = scratch + size, *rest = digits + size;
  for (int k = -size; k < size; k += LANES) {
    vec_store(digits + k, vec_mul_q15(vec_load(t + k), reciprocal));
  }
  pow2_apply(high, digits, v, size, rest);
  for (int k = -size; k < size; k += LANES) {
    vec_store(digits + k, vec_sub16(vec_load(t + k), vec_mul16(vec_load(digits + k), radix)));
  }
  pow2_apply(low, digits, v, size, rest);
}
