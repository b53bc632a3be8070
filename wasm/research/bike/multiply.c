// WebAssembly has no carry-less multiplication, so products are bit-sliced. Five levels of
// Karatsuba's method turn one product into 243 of a 32nd of the length. Transposed, each of those
// takes one bit of every vector, and all go on through the same method at once, down to single
// ANDs.
#include "research/bike/poly.h"

#include "research/mac/carryless.h"
#include "vector/funnel.h"
#include "vector/words.h"

#define PIECES 32
#define PRODUCTS 243
// How many products a vector holds.
#define BATCH (64 * VEC64_LANES)
#define BATCHES ((PRODUCTS + BATCH - 1) / BATCH)
#define MAX_PIECE_WORDS (BIKE_MAX_R / 64 / PIECES)
#define MAX_PIECE_BITS (64 * MAX_PIECE_WORDS)
#define MAX_SCHOOLBOOK 6
#define UNROLLED _Pragma("GCC unroll 8")

VEC_INLINE void add_halves(vec64 *restrict sum, const vec64 *a, size_t half) {
  _Pragma("GCC unroll 6") for (size_t i = 0; i < half; i++) { sum[i] = a[i] ^ a[half + i]; }
}

// `product` holds the product of the low halves and then that of the high ones, and `middle` that
// of the sums.
VEC_INLINE void join_halves(vec64 *restrict product, const vec64 *restrict middle, size_t half) {
  _Pragma("GCC unroll 6") for (size_t i = 0; i < half; i++) {
    const vec64 shared = product[half + i] ^ product[2 * half + i];
    product[half + i] = shared ^ product[i] ^ middle[i];
    product[2 * half + i] = shared ^ product[3 * half + i] ^ middle[half + i];
  }
}

// Each row completes one coefficient, so only n sums are open at a time.
VEC_INLINE void schoolbook(vec64 *restrict product, const vec64 *a, const vec64 *b, size_t n) {
  vec64 open[MAX_SCHOOLBOOK] = {0};
  UNROLLED for (size_t i = 0; i < n; i++) {
    product[i] = open[0] ^ (a[i] & b[0]);
    UNROLLED for (size_t j = 1; j < n; j++) { open[j - 1] = open[j] ^ (a[i] & b[j]); }
  }
  UNROLLED for (size_t j = 0; j < n; j++) { product[n + j] = open[j]; }
}

// The last level, with no loop left in it.
VEC_INLINE void multiply_short(vec64 *restrict product, const vec64 *a, const vec64 *b, size_t half,
                               vec64 *restrict spare) {
  vec64 a_sum[MAX_SCHOOLBOOK], b_sum[MAX_SCHOOLBOOK];
  add_halves(a_sum, a, half);
  add_halves(b_sum, b, half);
  schoolbook(spare, a_sum, b_sum, half);
  schoolbook(product, a, b, half);
  schoolbook(product + 2 * half, a + half, b + half, half);
  join_halves(product, spare, half);
}

// Each vector is one coefficient of BATCH polynomials, and n is 10 or 12 times a power of two. The
// product and the spare room take 2n vectors each.
static void multiply_sliced(vec64 *restrict product, const vec64 *a, const vec64 *b, size_t n,
                            vec64 *restrict spare) {
  const size_t half = n / 2;
  if (n == 10) {
    multiply_short(product, a, b, 5, spare);
  } else if (n == 12) {
    multiply_short(product, a, b, 6, spare);
  } else {
    add_halves(product, a, half);
    add_halves(product + half, b, half);
    multiply_sliced(spare, product, product + half, half, spare + n);
    multiply_sliced(product, a, b, half, spare + n);
    multiply_sliced(product + n, a + half, b + half, half, spare + n);
    join_halves(product, spare, half);
  }
}

// Three of a transposition's six steps, on eight rows that lie `stride` apart.
VEC_INLINE void transpose_eight(vec64 *to, const vec64 *from, size_t stride, const vec64 masks[3]) {
  vec64 rows[8];
  UNROLLED for (size_t i = 0; i < 8; i++) { rows[i] = from[i * stride]; }
  UNROLLED for (size_t level = 0; level < 3; level++) {
    const size_t distance = (size_t)1 << level, shift = stride * distance;
    UNROLLED for (size_t i = 0; i < 8; i++) {
      if (!(i & distance)) {
        const vec64 difference = (rows[i] >> shift ^ rows[i + distance]) & masks[level];
        rows[i] ^= difference << shift;
        rows[i + distance] ^= difference;
      }
    }
  }
  UNROLLED for (size_t i = 0; i < 8; i++) { to[i * stride] = rows[i]; }
}

// In each lane, every 64 vectors are a square of bits. `to` may be `from`.
OUT_OF_LINE static void transpose(vec64 *to, const vec64 *from, size_t count) {
  // Volatile, so that V8 keeps them in registers: see vec_splat16.
  static const volatile uint64_t patterns[6] = {0x5555555555555555, 0x3333333333333333,
                                                0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                                0x0000ffff0000ffff, 0x00000000ffffffff};
  vec64 masks[6];
  UNROLLED for (size_t i = 0; i < 6; i++) { masks[i] = vec64_splat(patterns[i]); }
  for (size_t i = 0; i < count; i += 8) {
    transpose_eight(to + i, from + i, 1, masks);
  }
  for (size_t i = 0; i < count; i += 8) {
    vec64 *first = to + i / 64 * 64 + i / 8 % 8;
    transpose_eight(first, first, 8, masks + 3);
  }
}

// The 243 pairs of pieces, whose products then take their place. Within a batch, word w of every
// pair comes before word w + 1 of any.
typedef struct {
  // Outside the table, each piece is padded to whole vectors.
  size_t piece_words, piece_vectors;
  size_t next;
  _Alignas(vec64) uint64_t words[BATCHES * BATCH * 2 * MAX_PIECE_WORDS];
} piece_table;

static uint64_t *next_pair(piece_table *table) {
  const size_t index = table->next++;
  return table->words + index / BATCH * BATCH * 2 * table->piece_words + index % BATCH;
}

VEC_INLINE void copy_words(uint64_t *to, size_t to_stride, const uint64_t *from, size_t from_stride,
                           size_t count) {
  for (size_t i = 0; i < count; i += 2) {
    to[i * to_stride] = from[i * from_stride];
    to[(i + 1) * to_stride] = from[(i + 1) * from_stride];
  }
}

// The way down the five levels, for factors of n vectors. The spare room takes 2n.
static void fill_table(piece_table *table, const vec64 *a, const vec64 *b, size_t n, vec64 *spare) {
  const size_t half = n / 2, words = table->piece_words;
  if (n == table->piece_vectors) {
    uint64_t *pair = next_pair(table);
    copy_words(pair, BATCH, (const uint64_t *)a, 1, words);
    copy_words(pair + words * BATCH, BATCH, (const uint64_t *)b, 1, words);
    return;
  }
  add_halves(spare, a, half);
  add_halves(spare + half, b, half);
  fill_table(table, spare, spare + half, half, spare + n);
  fill_table(table, a, b, half, spare + n);
  fill_table(table, a + half, b + half, half, spare + n);
}

// The way back up, in the same order.
static void drain_table(piece_table *table, vec64 *product, size_t n, vec64 *spare) {
  const size_t half = n / 2, words = table->piece_words;
  if (n == table->piece_vectors) {
    const uint64_t *pair = next_pair(table);
    copy_words((uint64_t *)product, 1, pair, BATCH, words);
    copy_words((uint64_t *)(product + n), 1, pair + words * BATCH, BATCH, words);
    return;
  }
  drain_table(table, spare, half, spare + n);
  drain_table(table, product, half, spare + n);
  drain_table(table, product + n, half, spare + n);
  join_halves(product, spare, half);
}

static void copy_pieces(void *to, size_t to_step, const void *from, size_t from_step, size_t count,
                        size_t words) {
  for (size_t i = 0; i < count; i++) {
    copy_words((uint64_t *)to + i * to_step, 1, (const uint64_t *)from + i * from_step, 1, words);
  }
}

// The product of the factors' whole words.
static void multiply_bodies(uint64_t *product, const bike_poly *a, const bike_poly *b,
                            size_t piece_words) {
  // Sized for the sliced product, which needs more than the five levels do.
  _Alignas(vec64) uint64_t room[4 * MAX_PIECE_BITS * VEC64_LANES];
  vec64 *const work = (vec64 *)room;
  piece_table table;
  table.piece_words = piece_words;
  table.piece_vectors = (piece_words + VEC64_LANES - 1) / VEC64_LANES;
  const size_t padded = table.piece_vectors * VEC64_LANES, n = PIECES * table.piece_vectors;
  const size_t bits = 64 * piece_words;

  memset(work, 0, 2 * n * sizeof(vec64));
  copy_pieces(work, padded, a->words, piece_words, PIECES, piece_words);
  copy_pieces(work + n, padded, b->words, piece_words, PIECES, piece_words);
  table.next = 0;
  fill_table(&table, work, work + n, n, work + 2 * n);
  while (table.next < BATCHES * BATCH) {
    copy_words(next_pair(&table), BATCH, &(const uint64_t){0}, 0, 2 * piece_words);
  }

  for (size_t batch = 0; batch < BATCHES; batch++) {
    vec64 *pairs = (vec64 *)table.words + 2 * bits * batch;
    transpose(pairs, pairs, 2 * bits);
    multiply_sliced(work, pairs, pairs + bits, bits, work + 2 * bits);
    transpose(pairs, work, 2 * bits);
  }

  table.next = 0;
  drain_table(&table, work, n, work + 2 * n);
  copy_pieces(product, piece_words, work, padded, 2 * PIECES, piece_words);
  secret_wipe(table.words, BATCHES * 2 * bits * sizeof(vec64));
  secret_wipe(work, 4 * bits * sizeof(vec64));
}

// Adds the products with each factor's last few bits, by Horner's rule, from word r / 64 on.
static void add_tails(uint64_t *upper, const bike_poly *a, const bike_poly *b, uint32_t r) {
  const uint32_t body = r / 64, tail_bits = r % 64;
  const uint64_t a_tail = a->words[body], b_tail = b->words[body];
  vec64 masks[64][2];
  for (uint32_t k = 0; k < tail_bits; k++) {
    masks[k][0] = vec64_below(vec64_splat(0), vec64_splat(a_tail >> k & 1));
    masks[k][1] = vec64_below(vec64_splat(0), vec64_splat(b_tail >> k & 1));
  }
  carryless_64(upper + body, a_tail, b_tail);
  for (size_t i = 0; i < body; i += VEC64_LANES) {
    const vec64 from_a = vec64_load(a->words + i), from_b = vec64_load(b->words + i);
    vec64 low = {0}, high = {0};
    for (uint32_t k = tail_bits; k-- > 0;) {
      high = (high + high) | low >> 63;
      low = (low + low) ^ ((from_b & masks[k][0]) ^ (from_a & masks[k][1]));
    }
    vec64_store(upper + i, vec64_load(upper + i) ^ low);
    vec64_store(upper + i + 1, vec64_load(upper + i + 1) ^ high);
  }
  secret_wipe(masks, sizeof masks);
}

OUT_OF_LINE void bike_multiply(bike_poly *product, const bike_poly *a, const bike_poly *b,
                               uint32_t r) {
  const size_t body = r / 64, span = bike_span(r);
  uint64_t full[2 * BIKE_POLY_WORDS], *const upper = full + body;
  memset(upper + body, 0, (span + 1 - body) * sizeof(uint64_t));
  multiply_bodies(full, a, b, body / PIECES);
  add_tails(upper, a, b, r);
  for (size_t i = 0; i < span; i += VEC64_LANES) {
    const vec64 wrapped = vec64_funnel(vec64_load(upper + i), vec64_load(upper + i + 1), r % 64);
    vec64_store(product->words + i, vec64_load(full + i) ^ wrapped);
  }
  bike_trim(product, r);
  secret_wipe(full, 2 * span * sizeof(uint64_t));
}
