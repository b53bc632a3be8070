#include "common/secret.h"
#include "research/cshake/cshake.h"
#include "research/pow2/pack.h"
#include "research/round5/matrix.h"
#include "vector/vector.h"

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

typedef struct {
  // One bit for each place of a column.
  vec64 taken[VECTORS_FOR(ROUND5_PADDED_D)], negative[VECTORS_FOR(ROUND5_PADDED_D)];
  int16_t negative_entries[ROUND5_PADDED_D];
  stream from;
} sampler;

typedef union {
  vec64 all;
  uint64_t lanes[VEC64_LANES];
} words;

// Marks a place if it is free, and says whether it was. Every word is read and written.
VEC_INLINE bool take_place(sampler *s, int vectors, uint32_t place, uint64_t sign) {
  const uint64_t bit = (uint64_t)1 << (place & 63), one = secret_barrier(1);
  // As this shifts down, the low bit of each lane says whether the lane has the place's word.
  words is_here, marked = {0};
  for (int lane = 0; lane < VEC64_LANES; lane++) {
    is_here.lanes[lane] = (uint32_t)1 << (place >> 6) >> lane;
  }
  for (int i = 0; i < vectors; i++, is_here.all >>= VEC64_LANES) {
    const vec64 added = -(is_here.all & one) & bit & ~s->taken[i];
    s->taken[i] |= added;
    s->negative[i] |= added & sign;
    marked.all |= added;
  }
  uint64_t any = 0;
  for (int lane = 0; lane < VEC64_LANES; lane++) {
    any |= marked.lanes[lane];
  }
  uint32_t was_free = secret_mask_if_nonzero((uint32_t)(any | any >> 32));
  secret_declassify(&was_free, sizeof was_free);
  return was_free;
}

// A draw is thrown away if it is beyond the last whole multiple of d, or if its place is taken.
// The time shows which draws those were. That tells nothing of the column, since with any such
// pattern every column is as likely as any other.
static void sample_column(const round5_parameters *set, int16_t *column, sampler *s) {
  const uint32_t per_place = 0x10000 / (uint32_t)set->d, limit = per_place * (uint32_t)set->d;
  // Divides a 16-bit number exactly, as per_place is below 2^16.
  const uint64_t reciprocal = ((uint64_t)1 << 32) / per_place + 1;
  const int vectors = VECTORS_FOR(set->d), padded = (set->d + 15) & ~15;
  memset(s->taken, 0, sizeof s->taken);
  memset(s->negative, 0, sizeof s->negative);
  for (int placed = 0; placed < set->weight;) {
    const uint32_t number = draw(&s->from);
    uint32_t is_in_range = (number - limit) >> 31;
    secret_declassify(&is_in_range, sizeof is_in_range);
    if (is_in_range) {
      placed +=
          take_place(s, vectors, (uint32_t)(number * reciprocal >> 32), -(uint64_t)(placed & 1));
    }
  }

  pow2_unpack(column, (const uint8_t *)s->taken, padded, 1);
  pow2_unpack(s->negative_entries, (const uint8_t *)s->negative, padded, 1);
  for (int i = 0; i < padded; i += VEC16_LANES) {
    const vec negative = vec_load(s->negative_entries + i);
    vec_store(column + i, vec_sub16(vec_load(column + i), vec_add16(negative, negative)));
  }
}

OUT_OF_LINE void round5_sample_secret(const round5_parameters *set, round5_matrix *secret,
                                      const uint8_t *seed) {
  sampler s;
  sponge_init(&s.from.state, set->rate);
  seed_stream(&s.from, set, seed, SHAKE_SUFFIX);
  memset(secret, 0, sizeof *secret);
  for (int k = 0; k < set->width; k++) {
    sample_column(set, secret->columns[k], &s);
  }
  secret_wipe(&s, sizeof s);
}
