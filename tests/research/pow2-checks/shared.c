// The multiplier and the packing that Saber and NTRU share, against their definitions.
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "research/pow2/multiply.h"
#include "research/pow2/pack.h"

enum { RANDOM, MINUS_ONES, LEAST, GREATEST, ALTERNATING, LAST_ONLY, PATTERNS };

// The padding stays random, since the multiplier must ignore it.
static int16_t *new_operand(const pow2_ring *ring, int pattern) {
  int16_t *p = random_buffer(ring->padded * sizeof *p);
  for (int i = 0; i < ring->n; i++) {
    const int16_t values[PATTERNS] = {
        p[i], -1, INT16_MIN, INT16_MAX, i & 1 ? INT16_MIN : INT16_MAX, i == ring->n - 1};
    p[i] = values[pattern];
  }
  return p;
}

static void check_product(const pow2_ring *ring, int a_pattern, int b_pattern) {
  int16_t *a = new_operand(ring, a_pattern), *b = new_operand(ring, b_pattern);
  int16_t *scratch = random_buffer(POW2_SCRATCH(ring->padded) * sizeof *scratch);
  uint32_t whole[2 * POW2_MAX_PADDED] = {0};
  for (int i = 0; i < ring->n; i++) {
    for (int j = 0; j < ring->n; j++) {
      whole[i + j] += (uint32_t)(a[i] * b[j]);
    }
  }
  int16_t *product = a_pattern & 1 ? a : b;
  pow2_multiply(ring, product, a, b, scratch);
  for (int i = 0; i < ring->n; i++) {
    EXPECT(product[i] == (int16_t)(whole[i] + ring->wrap * whole[ring->n + i]));
  }
  free(a);
  free(b);
  free(scratch);
}

void check_multiplier(void) {
  // The schemes' rings, then the smallest size, the largest unpadded, and much padding.
  static const pow2_ring rings[] = {{256, 256, -1}, {509, 512, 1}, {677, 768, 1},  {701, 768, 1},
                                    {821, 864, 1},  {96, 96, 1},   {864, 864, -1}, {75, 144, -1}};
  for (size_t i = 0; i < COUNT(rings); i++) {
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
      check_product(&rings[i], pattern, pattern);
      check_product(&rings[i], pattern, RANDOM);
    }
  }
}

static void check_fields(int count, int bits) {
  const int length = POW2_PACKED_BYTES(count, bits);
  int16_t *given = random_buffer(count * sizeof *given);
  int16_t *unpacked = random_buffer(count * sizeof *unpacked);
  uint8_t *bytes = random_buffer(length);

  pow2_pack(bytes, given, count, bits);
  for (int at = 0; at < 8 * length; at++) {
    const int expected = at < count * bits ? given[at / bits] >> at % bits & 1 : 0;
    EXPECT((bytes[at / 8] >> at % 8 & 1) == expected);
  }
  if (count * bits % 8 != 0) {
    bytes[length - 1] |= 0xf0;
  }
  pow2_unpack(unpacked, bytes, count, bits);
  for (int i = 0; i < count; i++) {
    EXPECT(unpacked[i] == (given[i] & ((1 << bits) - 1)));
  }
  free(given);
  free(unpacked);
  free(bytes);
}

void check_packing(void) {
  for (int bits = 1; bits <= 14; bits++) {
    for (int count = 64; count <= 320; count += 4) {
      check_fields(count, bits);
    }
  }
}
