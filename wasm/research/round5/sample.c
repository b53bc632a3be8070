#include "common/secret.h"
#include "research/cshake/cshake.h"
#include "research/round5/matrix.h"
#include "vector/lanes.h"
#include "vector/words.h"

// Little-endian 16-bit numbers from a sponge, a block at a time.
typedef struct {
  sponge state;
  uint16_t block[SHAKE128_RATE / 2];
  uint32_t used;
} stream;

// The sponge must have been started.
static void seed_stream(stream *from, const round5_parameters *set, const uint8_t *seed,
                        uint8_t suffix) {
  sponge_absorb(&from->state, seed, (size_t)set->seed_bytes);
  sponge_finish(&from->state, suffix);
  from->used = set->rate / 2;
}

VEC_INLINE uint32_t draw(stream *from) {
  if (from->used == from->state.rate / 2) {
    sponge_squeeze(&from->state, (uint8_t *)from->block, from->state.rate);
    from->used = 0;
  }
  return from->block[from->used++];
}

OUT_OF_LINE void round5_sample_square(const round5_parameters *set, round5_square *a,
                                      const uint8_t *seed) {
  static const uint8_t custom[] = {0, 1};
  stream from;
  sponge_init(&from.state, set->rate);
  seed_stream(&from, set, seed, SHAKE_SUFFIX);
  sponge_squeeze(&from.state, (uint8_t *)a->pool, ROUND5_POOL * sizeof *a->pool);
  memcpy(a->pool + ROUND5_POOL, a->pool, ROUND5_PADDED_D * sizeof *a->pool);

  bool is_taken[ROUND5_POOL] = {0};
  cshake_init(&from.state, set->rate, NULL, 0, custom, sizeof custom);
  seed_stream(&from, set, seed, CSHAKE_SUFFIX);
  for (int row = 0; row < set->d;) {
    const uint32_t start = draw(&from) % ROUND5_POOL;
    a->row_starts[row] = (uint16_t)start;
    row += !is_taken[start];
    is_taken[start] = true;
  }
}

#define VECTOR_BITS (64 * VEC64_LANES)
#define VECTORS_FOR(bits) (((bits) + VECTOR_BITS - 1) / VECTOR_BITS)

#define MAX_VECTORS VECTORS_FOR(ROUND5_PADDED_D)

// One bit for each place of a column.
typedef union {
  vec64 vectors[MAX_VECTORS];
  uint64_t words[MAX_VECTORS * VEC64_LANES];
  int16_t sixteens[MAX_VECTORS * VECTOR_BITS / 16];
} bitmap;

typedef struct {
  bitmap word_numbers, taken, negative;
  stream from;
} sampler;

// Marks a place if it is free, and says whether it was. Every word is read and written.
VEC_INLINE bool take_place(sampler *s, int vectors, uint32_t place, vec64 sign, vec64 one) {
  const vec64 word = vec64_splat(place >> 6), bit = vec64_splat((uint64_t)1 << (place & 63));
  vec64 marked = {0};
#pragma GCC unroll 10
  for (int i = 0; i < vectors; i++) {
    const vec64 is_here = vec64_below(s->word_numbers.vectors[i] ^ word, one);
    const vec64 added = is_here & bit & ~s->taken.vectors[i];
    s->taken.vectors[i] |= added;
    s->negative.vectors[i] |= added & sign;
    marked |= added;
  }
  // Negating a power of two sets the sign bit. Which lane has it must stay secret.
  uint32_t was_free = secret_mask_if_nonzero((uint32_t)vec64_sign_bits(-marked));
  secret_declassify(&was_free, sizeof was_free);
  return was_free;
}

// A draw is thrown away if it is beyond the last whole multiple of d, or if its place is taken.
// The time shows which draws those were. That tells nothing of the column, since with any such
// pattern every column is as likely as any other.
VEC_INLINE void choose_places(const round5_parameters *set, sampler *s, int vectors) {
  const uint32_t per_place = 0x10000 / (uint32_t)set->d, limit = per_place * (uint32_t)set->d;
  // Divides a 16-bit number exactly, as per_place is below 2^16.
  const uint64_t reciprocal = ((uint64_t)1 << 32) / per_place + 1;
  const vec64 one = vec64_splat(secret_barrier(1));
  s->taken = s->negative = (bitmap){0};
  for (int placed = 0, weight = set->weight; placed < weight;) {
    const uint32_t number = draw(&s->from);
    uint32_t is_in_range = (number - limit) >> 31;
    secret_declassify(&is_in_range, sizeof is_in_range);
    if (is_in_range) {
      const uint32_t place = (uint32_t)(number * reciprocal >> 32);
      placed += take_place(s, vectors, place, vec64_splat(-(uint64_t)(placed & 1)), one);
    }
  }
}

// The bits from place i on, one in each lane.
VEC_INLINE vec bits_at(const bitmap *map, int i) {
  static const uint16_t to_top[16] = {1 << 15, 1 << 14, 1 << 13, 1 << 12, 1 << 11, 1 << 10,
                                      1 << 9,  1 << 8,  1 << 7,  1 << 6,  1 << 5,  1 << 4,
                                      1 << 3,  1 << 2,  1 << 1,  1};
  const vec sixteen = vec_broadcast16(&map->sixteens[i >> 4]);
  return vec_shift_right16(vec_mul16(sixteen, vec_load(to_top + (i & 15))), 15);
}

// Each level has its own copy of the loop, with constant bounds.
static void sample_column(const round5_parameters *set, int16_t *column, sampler *s) {
  if (set->d <= ROUND5_PADDED_D / 2) {
    choose_places(set, s, VECTORS_FOR(ROUND5_PADDED_D / 2));
  } else {
    choose_places(set, s, MAX_VECTORS);
  }
  for (int i = 0, d = set->d; i < d; i += VEC16_LANES) {
    const vec negative = bits_at(&s->negative, i);
    vec_store(column + i, vec_sub16(bits_at(&s->taken, i), vec_add16(negative, negative)));
  }
}

OUT_OF_LINE void round5_sample_secret(const round5_parameters *set, round5_matrix *secret,
                                      const uint8_t *seed) {
  sampler s;
  for (int i = 0; i < MAX_VECTORS * VEC64_LANES; i++) {
    s.word_numbers.words[i] = (uint64_t)i;
  }
  sponge_init(&s.from.state, set->rate);
  seed_stream(&s.from, set, seed, SHAKE_SUFFIX);
  memset(secret, 0, sizeof *secret);
  for (int k = 0; k < set->width; k++) {
    sample_column(set, secret->columns[k], &s);
  }
  secret_wipe(&s, sizeof s);
}
