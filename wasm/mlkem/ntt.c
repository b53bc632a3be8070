// The seven layers run in two passes over memory. The outer pass joins coefficients 128, 64 and 32
// apart, and every lane has the same root. The inner pass does the rest within groups of 32
// coefficients, one group to a block, and transposes so that a butterfly still joins two vectors.
#include "mlkem/field.h"
#include "mlkem/zetas.h"

#define GROUP 32
#define GROUPS (MLKEM_N / GROUP)
#define GROUP_BYTES (GROUP * (ptrdiff_t)sizeof(int16_t))

// One block of roots for each group. The outer pass keeps its root i in the place of group i.
typedef struct {
  _Alignas(32) int16_t value[GROUPS][8];
  int16_t ratio[GROUPS][8];
} root_table;

// Named after the distance that the layer spans.
static root_table roots_outer, roots_16, roots_8[2], roots_4, roots_2[2];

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
  fill_roots(&roots_outer, 0, 1, 0);
  fill_roots(&roots_16, 8, 1, 0);
  fill_roots(&roots_4, 32, 4, 1);
  ROLLED for (int half = 0; half < 2; half++) {
    fill_roots(&roots_8[half], 16 + half, 2, 0);
    fill_roots(&roots_2[half], 64 + half, 8, 2);
  }
}

VEC_INLINE field_constant outer_root(int i) {
  return (field_constant){vec_constant(roots_outer.value[i]), vec_constant(roots_outer.ratio[i])};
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

// Four pairs of v, `distance` apart. The run of pairs that starts at v[2 · distance · j] takes
// root `first + j`.
VEC_INLINE void outer_layer(vec v[GROUPS], int distance, vec q) {
  int runs = GROUPS / 2 / distance;
  IN_REGISTERS for (int run = 0; run < runs; run++) {
    field_constant root = outer_root(runs + run);
    IN_REGISTERS for (int i = 2 * distance * run; i < 2 * distance * run + distance; i++) {
      butterfly(&v[i], &v[i + distance], root, q);
    }
  }
}

// The inverse takes each layer's roots in the opposite order.
VEC_INLINE void inverse_outer_layer(vec v[GROUPS], int distance, vec q) {
  int runs = GROUPS / 2 / distance;
  IN_REGISTERS for (int run = 0; run < runs; run++) {
    field_constant root = outer_root(2 * runs - 1 - run);
    IN_REGISTERS for (int i = 2 * distance * run; i < 2 * distance * run + distance; i++) {
      inverse_butterfly(&v[i], &v[i + distance], root, q);
    }
  }
}

VEC_INLINE void load_column(vec v[GROUPS], const int16_t *column) {
  IN_REGISTERS for (int group = 0; group < GROUPS; group++) {
    v[group] = vec_load(column + group * GROUP);
  }
}

VEC_INLINE void store_column(int16_t *column, const vec v[GROUPS]) {
  IN_REGISTERS for (int group = 0; group < GROUPS; group++) {
    vec_store(column + group * GROUP, v[group]);
  }
}

VEC_INLINE void load_group(vec v[4], const int16_t *group, ptrdiff_t stride) {
  IN_REGISTERS for (int i = 0; i < 4; i++) { v[i] = vec_load_blocks(group + 8 * i, stride); }
}

VEC_INLINE void store_group(int16_t *group, ptrdiff_t stride, const vec v[4]) {
  IN_REGISTERS for (int i = 0; i < 4; i++) { vec_store_blocks(group + 8 * i, stride, v[i]); }
}

OUT_OF_LINE void poly_ntt(poly *p) {
  const vec q = vec_splat16(MLKEM_Q);

  ROLLED for (int column = 0; column < GROUP; column += VEC16_LANES) {
    vec v[GROUPS];
    load_column(v, p->coefficients + column);
    outer_layer(v, 4, q);
    outer_layer(v, 2, q);
    outer_layer(v, 1, q);
    store_column(p->coefficients + column, v);
  }

  ROLLED for (int group = 0; group < GROUPS; group += VEC_BLOCKS) {
    int16_t *coefficients = p->coefficients + group * GROUP;
    vec v[4];
    load_group(v, coefficients, GROUP_BYTES);
    field_constant root = inner_root(&roots_16, group);
    butterfly(&v[0], &v[2], root, q);
    butterfly(&v[1], &v[3], root, q);
    butterfly(&v[0], &v[1], inner_root(&roots_8[0], group), q);
    butterfly(&v[2], &v[3], inner_root(&roots_8[1], group), q);
    vec_transpose32(&v[0], &v[1], &v[2], &v[3]);
    root = inner_root(&roots_4, group);
    butterfly(&v[0], &v[2], root, q);
    butterfly(&v[1], &v[3], root, q);
    butterfly(&v[0], &v[1], inner_root(&roots_2[0], group), q);
    butterfly(&v[2], &v[3], inner_root(&roots_2[1], group), q);
    vec_transpose32(&v[0], &v[1], &v[2], &v[3]);
    store_group(coefficients, GROUP_BYTES, v);
  }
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
    inverse_butterfly(&t[0], &t[1], inner_root(&roots_2[1], mirror), q);
    inverse_butterfly(&t[2], &t[3], inner_root(&roots_2[0], mirror), q);
    field_constant root = inner_root(&roots_4, mirror);
    inverse_butterfly(&t[0], &t[2], root, q);
    inverse_butterfly(&t[1], &t[3], root, q);
    t[0] = field_reduce(t[0], one, q); // all four are now below 4010
    vec_transpose32(&t[0], &t[1], &t[2], &t[3]);
    v[0] = t[3], v[1] = t[2], v[2] = t[1], v[3] = t[0];
    inverse_butterfly(&v[0], &v[1], inner_root(&roots_8[1], mirror), q);
    inverse_butterfly(&v[2], &v[3], inner_root(&roots_8[0], mirror), q);
    root = inner_root(&roots_16, mirror);
    inverse_butterfly(&v[0], &v[2], root, q);
    inverse_butterfly(&v[1], &v[3], root, q);
    v[0] = field_reduce(v[0], one, q);
    v[1] = field_reduce(v[1], one, q); // all below 2500, which three more layers multiply by 8
    store_group(coefficients, -GROUP_BYTES, v);
  }

  ROLLED for (int column = 0; column < GROUP; column += VEC16_LANES) {
    vec v[GROUPS];
    load_column(v, p->coefficients + column);
    inverse_outer_layer(v, 1, q);
    inverse_outer_layer(v, 2, q);
    inverse_outer_layer(v, 4, q);
    store_column(p->coefficients + column, v);
  }
}
