// SampleInBall on bit sets. The challenge of an attempt that is refused is never published, so it
// steers no branch or address: only the number of bytes that were drawn shows.
#include "mldsa/poly.h"
#include "vector/signed.h"

#define WORDS (MLDSA_N / 64)

// What the reader wants.
enum { NOTHING, POSITIONS, SIGNS_AND_POSITIONS };

typedef struct {
  uint64_t nonzero[WORDS], negative[WORDS];
  uint64_t signs;
  uint32_t next; // the algorithm's i
} ball;

// All ones if the top bit is set.
static inline uint64_t mask_from_top(uint64_t value) {
  __asm__("" : "+r"(value));
  value = 0 - (value >> 63);
  __asm__("" : "+r"(value));
  return value;
}

// Unless j is above i, moves coefficient j to i and gives j the next sign. No set has more than 64
// signs, so i is always in the last word.
static inline void place(ball *b, uint32_t j) {
  const uint64_t accepted = ~mask_from_top((uint64_t)b->next - j);
  const uint64_t bit = (accepted & 1) << (j & 63), sign = mask_from_top(b->signs << 63);
  uint64_t was_nonzero = 0, was_negative = 0;
#pragma GCC unroll 4
  for (uint32_t word = 0; word < WORDS; word++) {
    const uint64_t here = bit & mask_from_top((uint64_t)(j >> 6 ^ word) - 1);
    was_nonzero |= b->nonzero[word] & here;
    was_negative |= b->negative[word] & here;
    b->nonzero[word] |= here;
    b->negative[word] ^= (b->negative[word] ^ sign) & here;
  }
  b->nonzero[WORDS - 1] |= was_nonzero >> (j & 63) << (b->next & 63);
  b->negative[WORDS - 1] |= was_negative >> (j & 63) << (b->next & 63);
  b->signs >>= accepted & 1;
  b->next += accepted & 1;
}

static uint32_t read_positions(void *output, uint32_t wanted,
                               const uint8_t block[HASH_READER_BYTES]) {
  ball *restrict b = output;
  int at = 0;
  if (wanted == SIGNS_AND_POSITIONS) {
    memcpy(&b->signs, block, 8);
    at = 8;
  }
  ROLLED for (; at < SHAKE256_RATE; at++) {
    place(b, block[at]);
    uint32_t finished = b->next / MLDSA_N;
    // How many bytes of a hash were too large says nothing of the others.
    secret_declassify(&finished, sizeof finished);
    if (finished) {
      return NOTHING;
    }
  }
  return POSITIONS;
}

static void expand(dsa_poly *c, const ball *b) {
  static const int32_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
  const vec lane_bit = vec_load(lane_bits), zero = vec_constant32(0), one = vec_constant32(1);
  ROLLED for (uint32_t i = 0; i < MLDSA_N; i += VEC32_LANES) {
    vec nonzero = vec_and(vec_splat32((uint32_t)(b->nonzero[i / 64] >> i % 64)), lane_bit);
    vec negative = vec_and(vec_splat32((uint32_t)(b->negative[i / 64] >> i % 64)), lane_bit);
    vec magnitude = vec_and(vec_greater32(nonzero, zero), one);
    vec_store(c->coefficients + i, vec_or(magnitude, vec_greater32(negative, zero)));
  }
}

OUT_OF_LINE void dsa_sample_challenge(dsa_poly *c, hash_queue *queue, const uint8_t *seed,
                                      uint32_t length, uint32_t tau) {
  ball b = {.next = MLDSA_N - tau};
  hash_job job = hash_job_of(SHAKE256_RATE, SHAKE_SUFFIX, &b, SIGNS_AND_POSITIONS, seed, length);
  job.reader = read_positions;
  hash_queue_run(queue, job);
  expand(c, &b);
  secret_wipe(&b, sizeof b);
}
