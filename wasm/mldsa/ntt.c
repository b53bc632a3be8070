// The eight layers run in two passes over memory, each with eight vectors in registers. The outer
// pass joins coefficients 128, 64 and 32 apart. The inner pass does the rest within groups of 32
// coefficients, one group to a block, and transposes so that a butterfly still joins two vectors.
#include "mldsa/poly.h"
#include "vector/signed.h"

#define GROUP 32
#define GROUPS (MLDSA_N / GROUP)
#define GROUP_BYTES (GROUP * (ptrdiff_t)sizeof(int32_t))

// The 512th root of unity of FIPS 204, section 7.5.
#define ZETA 1753
#define Q_INVERSE 58728449
_Static_assert((uint32_t)((uint64_t)Q_INVERSE * MLDSA_Q) == 1, "1/q mod 2^32");
// The inverse divides by 256, and gives back the 2^32 that Montgomery reduction took.
#define SCALE ((1 << 24) % MLDSA_Q)

// One block of roots for each group. Barrett multiplication needs a value within q/2 of zero, and
// beside it the ratio value · 2^32 / q.
typedef struct {
  _Alignas(32) int32_t value[GROUPS][4];
  int32_t ratio[GROUPS][4];
} root_row;

// Three layers on eight vectors take seven roots, as a tree: root i has roots 2i and 2i + 1 below
// it. Two layers on four vectors take three.
typedef struct {
  root_row outer[8]; // outer[0] is SCALE
  root_row inner[8];
  root_row transposed[2][4];
} root_tables;

static root_tables forward, inverse;

static int32_t times(int32_t a, int32_t b) { return (int32_t)((int64_t)a * b % MLDSA_Q); }

// Lane j of group g gets roots[first + g · per_group + j · per_lane].
OUT_OF_LINE static void fill_row(root_row *row, const int32_t *roots, int first, int per_group,
                                 int per_lane) {
  ROLLED for (int n = 0; n < 4 * GROUPS; n++) {
    int32_t value = roots[first + n / 4 * per_group + n % 4 * per_lane];
    value -= value > MLDSA_Q / 2 ? MLDSA_Q : 0;
    row->value[n / 4][n % 4] = value;
    row->ratio[n / 4][n % 4] = (int32_t)(value * ((int64_t)1 << 32) / MLDSA_Q);
  }
}

OUT_OF_LINE static void fill_tables(root_tables *tables, const int32_t roots[MLDSA_N]) {
  fill_row(&tables->outer[0], roots, 0, 0, 0);
  ROLLED for (int width = 1, i = 1; i < 8; i++) {
    width = i == 2 * width ? i : width;
    fill_row(&tables->outer[i], roots, i, 0, 0);
    fill_row(&tables->inner[i], roots, 7 * width + i, width, 0);
    ROLLED for (int half = 0; half < 2 && i < 4; half++) {
      fill_row(&tables->transposed[half][i], roots, (63 + 4 * half) * width + i, 8 * width, width);
    }
  }
}

// The tables are computed at load, since they would add 2 kB to the download.
__attribute__((constructor)) static void build_tables(void) {
  int32_t zetas[MLDSA_N], mirrored[MLDSA_N];
  int32_t power = 1;
  ROLLED for (int exponent = 0; exponent < MLDSA_N; exponent++) {
    int reversed = 0;
    ROLLED for (int bit = 0; bit < 8; bit++) { reversed = reversed << 1 | (exponent >> bit & 1); }
    zetas[reversed] = power;
    power = times(power, ZETA);
  }
  // The inverse takes each layer's roots in the opposite order, and scales in its last layer.
  ROLLED for (int width = 1, i = 1; i < MLDSA_N; i++) {
    width = i == 2 * width ? i : width;
    mirrored[i] = zetas[3 * width - 1 - i];
  }
  mirrored[0] = SCALE;
  mirrored[1] = times(mirrored[1], SCALE);
  fill_tables(&forward, zetas);
  fill_tables(&inverse, mirrored);
}

// a times the root, for any a. The ratio is off by less than 1 and the quotient is rounded down,
// so the result lies between -e and q + e, where e = q · |a| / 2^32.
VEC_INLINE vec multiply(vec a, const root_row *root, int group, vec q) {
  vec quotient = vec_wide_high(vec_mul_wide(a, vec_load(root->ratio[group])));
  return vec_sub32(vec_mul32(a, vec_load(root->value[group])), vec_mul32(quotient, q));
}

// Joins the `count` vectors in pairs that are `distance` apart. The bound grows from B to
// B + q · (1 + B / 2^32).
VEC_INLINE void layer(vec *v, int count, int distance, const root_row *roots, int group, vec q) {
  IN_REGISTERS for (int pair = 0; pair < count / 2; pair++) {
    const int run = pair / distance, i = pair + run * distance;
    vec product = multiply(v[i + distance], &roots[count / 2 / distance + run], group, q);
    v[i + distance] = vec_sub32(v[i], product);
    v[i] = vec_add32(v[i], product);
  }
}

// The bound doubles, if it is at least 0.51 q.
VEC_INLINE void inverse_layer(vec *v, int count, int distance, const root_row *roots, int group,
                              vec q) {
  IN_REGISTERS for (int pair = 0; pair < count / 2; pair++) {
    const int run = pair / distance, i = pair + run * distance;
    vec difference = vec_sub32(v[i + distance], v[i]);
    v[i] = vec_add32(v[i], v[i + distance]);
    v[i + distance] = multiply(difference, &roots[count / 2 / distance + run], group, q);
  }
}

VEC_INLINE void transpose(vec v[4]) { vec_transpose32(&v[0], &v[1], &v[2], &v[3]); }

OUT_OF_LINE void dsa_ntt(dsa_poly *out, const dsa_poly *p) {
  const vec q = vec_constant32(MLDSA_Q);
  vec v[8];

  ROLLED for (int column = 0; column < GROUP; column += VEC32_LANES) {
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      v[i] = vec_load(p->coefficients + column + i * GROUP);
    }
    layer(v, 8, 4, forward.outer, 0, q);
    layer(v, 8, 2, forward.outer, 0, q);
    layer(v, 8, 1, forward.outer, 0, q);
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      vec_store(out->coefficients + column + i * GROUP, v[i]);
    }
  }

  ROLLED for (int group = 0; group < GROUPS; group += VEC_BLOCKS) {
    int32_t *coefficients = out->coefficients + group * GROUP;
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      v[i] = vec_load_blocks(coefficients + 4 * i, GROUP_BYTES);
    }
    layer(v, 8, 4, forward.inner, group, q);
    layer(v, 8, 2, forward.inner, group, q);
    layer(v, 8, 1, forward.inner, group, q);
    transpose(v);
    transpose(v + 4);
    layer(v, 4, 2, forward.transposed[0], group, q);
    layer(v + 4, 4, 2, forward.transposed[1], group, q);
    layer(v, 4, 1, forward.transposed[0], group, q);
    layer(v + 4, 4, 1, forward.transposed[1], group, q);
    transpose(v);
    transpose(v + 4);
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      vec_store_blocks(coefficients + 4 * i, GROUP_BYTES, v[i]);
    }
  }
}

// Takes a bound of 0.9 q, which eight doublings keep below 2^31. The last products are then between
// -0.45 q and 1.45 q, so one subtraction centres them.
static void inverse_ntt(dsa_poly *p) {
  const vec q = vec_constant32(MLDSA_Q), half_q = vec_constant32(MLDSA_Q / 2);
  vec v[8];

  ROLLED for (int group = 0; group < GROUPS; group += VEC_BLOCKS) {
    int32_t *coefficients = p->coefficients + group * GROUP;
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      v[i] = vec_load_blocks(coefficients + 4 * i, GROUP_BYTES);
    }
    transpose(v);
    transpose(v + 4);
    inverse_layer(v, 4, 1, inverse.transposed[0], group, q);
    inverse_layer(v + 4, 4, 1, inverse.transposed[1], group, q);
    inverse_layer(v, 4, 2, inverse.transposed[0], group, q);
    inverse_layer(v + 4, 4, 2, inverse.transposed[1], group, q);
    transpose(v);
    transpose(v + 4);
    inverse_layer(v, 8, 1, inverse.inner, group, q);
    inverse_layer(v, 8, 2, inverse.inner, group, q);
    inverse_layer(v, 8, 4, inverse.inner, group, q);
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      vec_store_blocks(coefficients + 4 * i, GROUP_BYTES, v[i]);
    }
  }

  ROLLED for (int column = 0; column < GROUP; column += VEC32_LANES) {
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      v[i] = vec_load(p->coefficients + column + i * GROUP);
    }
    inverse_layer(v, 8, 1, inverse.outer, 0, q);
    inverse_layer(v, 8, 2, inverse.outer, 0, q);
    inverse_layer(v, 8, 4, inverse.outer, 0, q);
    IN_REGISTERS for (int i = 0; i < 8; i++) {
      vec scaled = i < 4 ? multiply(v[i], &inverse.outer[0], 0, q) : v[i];
      vec centred = vec_sub32(scaled, vec_and(vec_greater32(scaled, half_q), q));
      vec_store(p->coefficients + column + i * GROUP, centred);
    }
  }
}

// Montgomery reduction: sum / 2^32, at most |sum| / 2^32 + q/2 + 1.
VEC_INLINE vec reduce(vec_wide sum, vec q_inverse, vec q) {
  vec multiple = vec_mul32(vec_wide_low(sum), q_inverse);
  return vec_sub32(vec_wide_high(sum), vec_wide_high(vec_mul_wide(multiple, q)));
}

// A sum is below (7 + 9.25) · 9.25 · q², which reduces to less than 0.8 q.
OUT_OF_LINE void dsa_inner_product(dsa_poly *out, const dsa_poly *a, const dsa_poly *b, int count) {
  const vec q = vec_constant32(MLDSA_Q), q_inverse = vec_constant32(Q_INVERSE);

  // Two vectors at a time, so that the loop over the terms costs less.
  ROLLED for (int i = 0; i < MLDSA_N; i += 2 * VEC32_LANES) {
    vec_wide sums[2] = {0};
    int term = 0;
    ROLLED do {
      const int32_t *left = a[term].coefficients + i, *right = b[term].coefficients + i;
      IN_REGISTERS for (int n = 0; n < 2; n++) {
        const int at = n * VEC32_LANES;
        sums[n] = vec_wide_add(sums[n], vec_mul_wide(vec_load(left + at), vec_load(right + at)));
      }
    }
    while (++term < count)
      ;
    IN_REGISTERS for (int n = 0; n < 2; n++) {
      vec_store(out->coefficients + i + n * VEC32_LANES, reduce(sums[n], q_inverse, q));
    }
  }
  inverse_ntt(out);
}
