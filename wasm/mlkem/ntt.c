// The seven layers run in four passes over memory, each on four vectors at a time. With more, V8
// spills, and a processor cannot overlap one turn of a loop with the next. Two outer passes join
// coefficients 128 to 16 apart, and every lane has the same root. Two inner ones work on groups of
// 32 coefficients, one group to a block, and transpose so that a butterfly still joins two vectors.
#include "mlkem/field.h"
#include "mlkem/zetas.h"

#define QUARTER (MLKEM_N / 4)
#define GROUP 32
#define GROUPS (MLKEM_N / GROUP)
#define GROUP_BYTES (GROUP * (ptrdiff_t)sizeof(int16_t))

// One block of roots for each group. The outer passes keep root i in the place of group i % 8.
typedef struct {
  _Alignas(32) int16_t value[GROUPS][8];
  int16_t ratio[GROUPS][8];
} root_table;

// Named after the distance that the layer spans.
static root_table roots_outer[2], roots_8[2], roots_4, roots_2[2];

OUT_OF_LINE int16_t mlkem_zeta(int i) {
  uint32_t zeta = 1;
  ROLLED for (int bit = 0; bit < 7; bit++) {
    zeta = zeta * zeta * (i >> bit & 1 ? 17 : 1) % MLKEM_Q;
  }
  return (int16_t)zeta;
}

// Pair j of group g's block gets root `first + g · per_group + j · per_pair`.
OUT_OF_LINE static void fill_roots(root_table *table, int first, int per_group, int per_pair) {
  ROLLED for (int n = 0; n < 8 * GROUPS; n++) {
    int16_t value = mlkem_zeta(first + n / 8 * per_group + n % 8 / 2 * per_pair);
    table->value[n / 8][n % 8] = value;
    table->ratio[n / 8][n % 8] = (int16_t)FIELD_RATIO(value);
  }
}

__attribute__((constructor)) static void build_roots(void) {
  fill_roots(&roots_4, 32, 4, 1);
  ROLLED for (int half = 0; half < 2; half++) {
    fill_roots(&roots_outer[half], GROUPS * half, 1, 0);
    fill_roots(&roots_8[half], 16 + half, 2, 0);
    fill_roots(&roots_2[half], 64 + half, 8, 2);
  }
}

VEC_INLINE field_constant outer_root(unsigned i) {
  const root_table *table = &roots_outer[i / GROUPS];
  return (field_constant){vec_load_blocks(table->value[i % GROUPS], 0),
                          vec_load_blocks(table->ratio[i % GROUPS], 0)};
}

VEC_INLINE field_constant inner_root(const root_table *table, int group) {
  return (field_constant){vec_load(table->value[group]), vec_load(table->ratio[group])};
}

// The bound grows from B to B + q · (1/2 + B / 2^16).
VEC_INLINE void butterfly(vec *low, vec *high, field_constant root, vec q) {
  vec product = field_multiply(*high, root, q);
  *high = vec_sub16(*low, product);
  *low = vec_add16(*low, product);
}

// The bound B becomes 2B for `low`, and q · (1/2 + 2B / 2^16) for `high`.
VEC_INLINE void inverse_butterfly(vec *low, vec *high, field_constant root, vec q) {
  vec difference = vec_sub16(*high, *low);
  *low = vec_add16(*low, *high);
  *high = field_multiply(difference, root, q);
}

// Two layers: one root for the wide pairs, and one for each of the narrow ones.
typedef struct {
  field_constant wide, narrow[2];
} root_trio;

VEC_SHARED void two_layers(vec v[4], root_trio roots, vec q) {
  IN_REGISTERS for (int i = 0; i < 2; i++) { butterfly(&v[i], &v[i + 2], roots.wide, q); }
  IN_REGISTERS for (int i = 0; i < 2; i++) {
    butterfly(&v[2 * i], &v[2 * i + 1], roots.narrow[i], q);
  }
}

// The inverse takes each layer's roots in the opposite order.
VEC_SHARED void two_inverse_layers(vec v[4], root_trio roots, vec q) {
  IN_REGISTERS for (int i = 0; i < 2; i++) {
    inverse_butterfly(&v[2 * i], &v[2 * i + 1], roots.narrow[1 - i], q);
  }
  IN_REGISTERS for (int i = 0; i < 2; i++) { inverse_butterfly(&v[i], &v[i + 2], roots.wide, q); }
}

VEC_INLINE root_trio outer_roots(unsigned i) {
  return (root_trio){outer_root(i), {outer_root(2 * i), outer_root(2 * i + 1)}};
}

VEC_INLINE root_trio inner_roots(int group) {
  return (root_trio){inner_root(&roots_4, group),
                     {inner_root(&roots_2[0], group), inner_root(&roots_2[1], group)}};
}

VEC_INLINE void load_column(vec v[4], const int16_t *column, int distance) {
  IN_REGISTERS for (int i = 0; i < 4; i++) { v[i] = vec_load(column + i * distance); }
}

VEC_INLINE void store_column(int16_t *column, int distance, const vec v[4]) {
  IN_REGISTERS for (int i = 0; i < 4; i++) { vec_store(column + i * distance, v[i]); }
}

VEC_INLINE void load_group(vec v[4], const int16_t *group, ptrdiff_t stride) {
  IN_REGISTERS for (int i = 0; i < 4; i++) { v[i] = vec_load_blocks(group + 8 * i, stride); }
}

VEC_INLINE void store_group(int16_t *group, ptrdiff_t stride, const vec v[4]) {
  IN_REGISTERS for (int i = 0; i < 4; i++) { vec_store_blocks(group + 8 * i, stride, v[i]); }
}

OUT_OF_LINE static void last_five_layers(poly *p) {
  const vec q = vec_splat16(MLKEM_Q);

  ROLLED for (int quarter = 0; quarter < 4; quarter++) {
    const root_trio roots = outer_roots(4 + quarter);
    IN_REGISTERS for (int i = 0; i < 16; i += VEC16_LANES) {
      int16_t *column = p->coefficients + QUARTER * quarter + i;
      vec v[4];
      load_column(v, column, 16);
      two_layers(v, roots, q);
      store_column(column, 16, v);
    }
  }

  ROLLED for (int group = 0; group < GROUPS; group += VEC_BLOCKS) {
    int16_t *coefficients = p->coefficients + group * GROUP;
    vec v[4];
    load_group(v, coefficients, GROUP_BYTES);
    butterfly(&v[0], &v[1], inner_root(&roots_8[0], group), q);
    butterfly(&v[2], &v[3], inner_root(&roots_8[1], group), q);
    vec_transpose32(&v[0], &v[1], &v[2], &v[3]);
    store_group(coefficients, GROUP_BYTES, v);
  }
  ROLLED for (int group = 0; group < GROUPS; group += VEC_BLOCKS) {
    int16_t *coefficients = p->coefficients + group * GROUP;
    vec v[4];
    load_group(v, coefficients, GROUP_BYTES);
    two_layers(v, inner_roots(group), q);
    vec_transpose32(&v[0], &v[1], &v[2], &v[3]);
    store_group(coefficients, GROUP_BYTES, v);
  }
}

OUT_OF_LINE void poly_ntt(poly *p) {
  const vec q = vec_splat16(MLKEM_Q);
  const root_trio roots = outer_roots(1);
  ROLLED for (int i = 0; i < QUARTER; i += VEC16_LANES) {
    vec v[4];
    load_column(v, p->coefficients + i, QUARTER);
    two_layers(v, roots, q);
    store_column(p->coefficients + i, QUARTER, v);
  }
  last_five_layers(p);
}

// The first two layers need no reduction. With the roots z1, z2 and z3 taken between -q/2 and q/2,
// z1·z2 = z3 and z1·z3 = -z2, so they leave a bound of 3 · (1 + 1600 + 749 + 40) = 7170.
OUT_OF_LINE void poly_ntt_of_noise(poly *p) {
  const vec z1 = vec_splat16(-1600), z2 = vec_splat16(-749), z3 = vec_splat16(-40);
  ROLLED for (int i = 0; i < QUARTER; i += VEC16_LANES) {
    vec v[4];
    load_column(v, p->coefficients + i, QUARTER);
    const vec wide = vec_mul16(v[2], z1);
    const vec low = vec_add16(v[0], wide), high = vec_sub16(v[0], wide);
    const vec for_low = vec_add16(vec_mul16(v[1], z2), vec_mul16(v[3], z3));
    const vec for_high = vec_add16(vec_mul16(v[1], z3), vec_mul16(v[3], z2));
    v[0] = vec_add16(low, for_low), v[1] = vec_sub16(low, for_low);
    v[2] = vec_add16(high, for_high), v[3] = vec_sub16(high, for_high);
    store_column(p->coefficients + i, QUARTER, v);
  }
  last_five_layers(p);
}

OUT_OF_LINE void poly_inverse_ntt(poly *p) {
  const vec q = vec_splat16(MLKEM_Q);
  const vec one = vec_splat16(FIELD_RATIO(1));

  // Walking the groups backwards, and transposing their blocks backwards, meets the forward
  // transform's tables in the order that the inverse needs.
  ROLLED for (int mirror = 0; mirror < GROUPS; mirror += VEC_BLOCKS) {
    int16_t *coefficients = p->coefficients + (GROUPS - 1 - mirror) * GROUP;
    vec v[4];
    load_group(v, coefficients, -GROUP_BYTES);
    vec t[4] = {v[3], v[2], v[1], v[0]};
    vec_transpose32(&t[0], &t[1], &t[2], &t[3]);
    two_inverse_layers(t, inner_roots(mirror), q);
    store_group(coefficients, -GROUP_BYTES, t);
  }
  ROLLED for (int mirror = 0; mirror < GROUPS; mirror += VEC_BLOCKS) {
    int16_t *coefficients = p->coefficients + (GROUPS - 1 - mirror) * GROUP;
    vec t[4];
    load_group(t, coefficients, -GROUP_BYTES);
    t[0] = field_reduce(t[0], one, q); // all four are now below 4010
    vec_transpose32(&t[0], &t[1], &t[2], &t[3]);
    vec v[4] = {t[3], t[2], t[1], t[0]};
    inverse_butterfly(&v[0], &v[1], inner_root(&roots_8[1], mirror), q);
    inverse_butterfly(&v[2], &v[3], inner_root(&roots_8[0], mirror), q);
    store_group(coefficients, -GROUP_BYTES, v);
  }

  ROLLED for (int quarter = 0; quarter < 4; quarter++) {
    const root_trio roots = outer_roots(7 - quarter);
    IN_REGISTERS for (int i = 0; i < 16; i += VEC16_LANES) {
      int16_t *column = p->coefficients + QUARTER * quarter + i;
      vec v[4];
      load_column(v, column, 16);
      two_inverse_layers(v, roots, q);
      // From 8 · 4010. All four are then below 5000, which two more layers multiply by 4.
      v[0] = field_reduce(v[0], one, q);
      store_column(column, 16, v);
    }
  }

  const root_trio roots = outer_roots(1);
  ROLLED for (int i = 0; i < QUARTER; i += VEC16_LANES) {
    vec v[4];
    load_column(v, p->coefficients + i, QUARTER);
    two_inverse_layers(v, roots, q);
    store_column(p->coefficients + i, QUARTER, v);
  }
}
