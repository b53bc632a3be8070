// The specification's Encode and Decode, for numbers in mixed radix. Each level joins the numbers
// in pairs, writes a pair's low bytes until its range is below 2^14, and passes on what is left.
#include "research/ntru-prime/field.h"
#include "research/ntru-prime/poly.h"
#include "research/pow2/pack.h"

#define RANGE_LIMIT (1 << 14)
// Enough to bring 2^10 numbers down to one. A level with one number changes nothing.
#define LEVELS 10

// The ranges of a level's numbers. Only the last can differ from the others.
typedef struct {
  int count;
  uint32_t range, last_range;
} level;

// How many bytes, two at most, bring a range below the limit, and what is then left of it.
static int shrink(uint32_t *range, uint32_t limit) {
  const uint32_t most = limit - 1;
  const uint32_t bytes = ((most - *range) >> 31) + ((256 * most - *range) >> 31);
  *range = ((*range - 1) >> 8 * bytes) + 1;
  return (int)bytes;
}

typedef struct {
  int plain_pairs; // those without the last number
  int pair_bytes, last_bytes;
  level next;
} pairing;

// If the count is odd, the last number passes on alone.
static pairing pair_up(level at) {
  pairing pairs = {.plain_pairs = (at.count - 1) >> 1};
  pairs.next = (level){pairs.plain_pairs + 1, at.range * at.range,
                       at.count & 1 ? at.last_range : at.range * at.last_range};
  pairs.pair_bytes = shrink(&pairs.next.range, RANGE_LIMIT);
  pairs.last_bytes = shrink(&pairs.next.last_range, RANGE_LIMIT);
  return pairs;
}

// Writes up to two low bytes of x, and returns the rest.
VEC_INLINE int16_t write_low(uint8_t *bytes, int count, uint32_t x) {
  if (count > 0) {
    bytes[count - 1] = (uint8_t)(x >> 8);
    bytes[0] = (uint8_t)x;
  }
  return (int16_t)(x >> 8 * count);
}

VEC_INLINE uint32_t read_low(const uint8_t *bytes, int count, int16_t rest) {
  const uint32_t low = count == 2 ? bytes[0] | (uint32_t)bytes[1] << 8 : count == 1 ? bytes[0] : 0;
  return (uint32_t)rest << 8 * count | low;
}

static void encode_levels(uint8_t *bytes, int16_t *numbers, level at) {
  while (at.count > 1) {
    const pairing pairs = pair_up(at);
    int i = 0;
    for (; i < pairs.plain_pairs; i++, bytes += pairs.pair_bytes) {
      const uint32_t pair = (uint32_t)numbers[2 * i] + at.range * (uint32_t)numbers[2 * i + 1];
      numbers[i] = write_low(bytes, pairs.pair_bytes, pair);
    }
    const uint32_t partner = at.count & 1 ? 0 : (uint32_t)numbers[2 * i + 1];
    numbers[i] = write_low(bytes, pairs.last_bytes, (uint32_t)numbers[2 * i] + at.range * partner);
    bytes += pairs.last_bytes;
    at = pairs.next;
  }
  write_low(bytes, shrink(&at.last_range, 2), (uint32_t)numbers[0]);
}

// Numbers beyond their ranges, which no encoder writes, are reduced.
static void split_pairs(int16_t *numbers, const uint8_t *bytes, level at) {
  const divisor range = divisor_of(at.range), last_range = divisor_of(at.last_range);
  const pairing pairs = pair_up(at);
  int i = pairs.plain_pairs;
  uint32_t x = read_low(bytes + i * pairs.pair_bytes, pairs.last_bytes, numbers[i]);
  if (at.count % 2 == 0) {
    numbers[2 * i] = (int16_t)divide(&x, range);
  }
  numbers[at.count - 1] = (int16_t)divide(&x, last_range);
  while (i-- > 0) {
    x = read_low(bytes + i * pairs.pair_bytes, pairs.pair_bytes, numbers[i]);
    numbers[2 * i] = (int16_t)divide(&x, range);
    numbers[2 * i + 1] = (int16_t)divide(&x, range);
  }
}

// The last level has one number, and the others are undone from there back.
static void decode_levels(int16_t *numbers, const uint8_t *bytes, level at) {
  level levels[LEVELS];
  const uint8_t *starts[LEVELS];
  for (int i = 0; i < LEVELS; i++) {
    const pairing pairs = pair_up(at);
    levels[i] = at;
    starts[i] = bytes;
    bytes += pairs.plain_pairs * pairs.pair_bytes + pairs.last_bytes;
    at = pairs.next;
  }
  const divisor range = divisor_of(at.last_range);
  uint32_t x = read_low(bytes, shrink(&at.last_range, 2), 0);
  numbers[0] = (int16_t)divide(&x, range);
  for (int i = LEVELS - 1; i >= 0; i--) {
    split_pairs(numbers, starts[i], levels[i]);
  }
}

static level first_level(const prime_ring *ring, int step) {
  const uint32_t range = (uint32_t)((ring->q - 1) / step + 1);
  return (level){ring->p, range, range};
}

OUT_OF_LINE void prime_encode(const prime_ring *ring, uint8_t *bytes, const prime_poly *a,
                              int step) {
  // Multiplying by 1/3 modulo 2^16 divides a multiple of 3 exactly.
  const vec half = vec_splat16((int16_t)(ring->q >> 1));
  const vec over_step = vec_splat16(step == 3 ? -21845 : 1);
  prime_poly numbers = {0};
  PRIME_EACH_VECTOR(i, ring) {
    vec_store(numbers.at + i, vec_mul16(vec_add16(vec_load(a->at + i), half), over_step));
  }
  encode_levels(bytes, numbers.at, first_level(ring, step));
  secret_wipe(&numbers, sizeof numbers);
}

OUT_OF_LINE void prime_decode(const prime_ring *ring, prime_poly *a, const uint8_t *bytes,
                              int step) {
  *a = (prime_poly){0};
  decode_levels(a->at, bytes, first_level(ring, step));
  for (int i = 0, p = ring->p, half = ring->q >> 1; i < p; i++) {
    a->at[i] = (int16_t)(step * a->at[i] - half);
  }
}

OUT_OF_LINE void prime_encode_small(const prime_ring *ring, uint8_t *bytes, const prime_poly *a) {
  prime_poly digits = {0};
  for (int i = 0, p = ring->p; i < p; i++) {
    digits.at[i] = (int16_t)(a->at[i] + 1);
  }
  pow2_pack(bytes, digits.at, ring->p + 3, 2);
  secret_wipe(&digits, sizeof digits);
}

// The digit 3, which no encoder writes, gives 0, as in the designers' code.
OUT_OF_LINE void prime_decode_small(const prime_ring *ring, prime_poly *a, const uint8_t *bytes) {
  *a = (prime_poly){0};
  pow2_unpack(a->at, bytes, ring->p + 3, 2);
  const vec one = vec_splat16(1), two = vec_splat16(2);
  PRIME_EACH_VECTOR(i, ring) {
    const vec digit = vec_load(a->at + i);
    const vec is_3 = vec_greater16(digit, two);
    vec_store(a->at + i, vec_sub16(vec_sub16(digit, one), vec_and(is_3, two)));
  }
  memset(a->at + ring->p, 0, (size_t)(ring->padded - ring->p) * sizeof *a->at);
}
