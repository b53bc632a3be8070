// The lanes, the queue and the indexed hash against the plain sponge.
#include <string.h>

#include "check.h"
#include "keccak/queue.h"

// FIPS 202, Algorithm 5.
void check_round_constants(void) {
  unsigned shift_register = 1;
  for (int round = 0; round < KECCAK_ROUNDS; round++) {
    uint64_t constant = 0;
    for (int j = 0; j < 7; j++) {
      constant |= (uint64_t)(shift_register & 1) << ((1 << j) - 1);
      shift_register = shift_register << 1 ^ (shift_register & 0x80 ? 0x171 : 0);
    }
    EXPECT(keccak_round_constants[round] == constant);
  }
}

void check_permutation(void) {
  for (int trial = 0; trial < 50; trial++) {
    keccak_lanes states;
    uint64_t alone[KECCAK_LANES][KECCAK_WORDS];
    random_bytes(alone, sizeof alone);
    for (int i = 0; i < KECCAK_WORDS * KECCAK_LANES; i++) {
      states.words[i / KECCAK_LANES][i % KECCAK_LANES] = alone[i % KECCAK_LANES][i / KECCAK_LANES];
    }
    keccak_permute_lanes(&states);
    for (int lane = 0; lane < KECCAK_LANES; lane++) {
      keccak_permute(alone[lane]);
      for (int i = 0; i < KECCAK_WORDS; i++) {
        EXPECT(states.words[i][lane] == alone[lane][i]);
      }
    }
  }
}

static hash_job random_job(uint32_t tail_length, uint8_t rate) {
  uint8_t *head = exact_buffer(HASH_HEAD_BYTES), *tail = exact_buffer(tail_length);
  random_bytes(head, HASH_HEAD_BYTES);
  random_bytes(tail, tail_length);
  uint32_t wanted = 8 * (uint32_t)random_between(1, 50);
  uint32_t suffix = tail_length % 2 ? SHA3_SUFFIX : SHAKE_SUFFIX;
  for (int extra = tail_length % 8 ? 0 : random_between(0, 3); extra > 0; extra--) {
    suffix = suffix << 8 | (uint32_t)random_between(0, 255);
  }
  return (hash_job){.head = head,
                    .tail = tail,
                    .tail_length = tail_length,
                    .output = exact_buffer(wanted),
                    .wanted = wanted,
                    .rate = rate,
                    .suffix = suffix};
}

static void expect_done(const hash_job *job) {
  uint8_t expected[8 * 50];
  sponge state;
  sponge_init(&state, job->rate);
  sponge_absorb(&state, job->head, HASH_HEAD_BYTES);
  sponge_absorb(&state, job->tail, job->tail_length);
  uint32_t suffix = job->suffix;
  for (; suffix > 255; suffix >>= 8) {
    sponge_absorb(&state, &(uint8_t){(uint8_t)suffix}, 1);
  }
  sponge_finish(&state, (uint8_t)suffix);
  sponge_squeeze(&state, expected, job->wanted);
  EXPECT(memcmp(job->output, expected, job->wanted) == 0);
}

// At each rate, the input ends at every place in a block. Jobs go in by all three ways, and can be
// more than the queue holds.
void check_queue(void) {
  static const uint8_t rates[3] = {SHA3_512_RATE, SHA3_256_RATE, SHAKE128_RATE};
  static const hash_queue wiped;
  for (uint32_t next = 0; next < 3 * SHAKE128_RATE;) {
    hash_job jobs[3 * HASH_QUEUE_CAPACITY];
    hash_queue queue;
    hash_queue_init(&queue);
    int count = random_between(0, 3 * HASH_QUEUE_CAPACITY);
    for (int i = 0; i < count; i++, next++) {
      uint8_t rate = rates[next % 3];
      jobs[i] = random_job(next / 3 + rate * (uint32_t)random_between(0, 2), rate);
      int way = random_between(0, count % 2 ? 4 : 60);
      if (way == 0) {
        hash_queue_run(&queue, jobs[i]);
        expect_done(&jobs[i]);
      } else if (way == 1) {
        hash_queue_add_first(&queue, jobs[i]);
      } else {
        hash_queue_add(&queue, jobs[i]);
      }
    }
    hash_queue_finish(&queue);
    for (int i = 0; i < count; i++) {
      expect_done(&jobs[i]);
    }
    EXPECT(memcmp(&queue, &wiped, offsetof(hash_queue, running)) == 0);
  }
}

void check_queue_for_sponge(void) {
  uint8_t input[4 * SHA3_256_RATE], expected[32], digest[32];
  random_bytes(input, sizeof input);
  sha3_256(expected, input, sizeof input);
  for (uint32_t early = SHA3_256_RATE; early <= sizeof input; early += SHA3_256_RATE) {
    hash_queue queue;
    sponge state;
    sponge_init(&state, SHA3_256_RATE);
    hash_queue_init(&queue);
    hash_queue_add(&queue, hash_job_for_sponge(&state, input, early));
    hash_queue_finish(&queue);
    sponge_absorb(&state, input + early, sizeof input - early);
    sponge_finish(&state, SHA3_SUFFIX);
    sponge_squeeze(&state, digest, sizeof digest);
    EXPECT(memcmp(digest, expected, sizeof digest) == 0);
  }
}

void check_indexed(void) {
  for (size_t length = 4; length < SHA3_256_RATE; length++) {
    size_t count = length % 10;
    size_t prefix_length = (size_t)random_between(0, (int)length - 4);
    size_t item_length = length - 4 - prefix_length;
    uint8_t *prefix = exact_buffer(prefix_length), *items = exact_buffer(count * item_length);
    uint8_t *digests = exact_buffer(32 * count);
    random_bytes(prefix, prefix_length);
    random_bytes(items, count * item_length);
    sha3_256_indexed(digests, prefix, prefix_length, items, item_length, 0x010203fe, count);

    for (size_t i = 0; i < count; i++) {
      const uint8_t index[4] = {1, 2, i < 2 ? 3 : 4, (uint8_t)(0xfe + i)};
      uint8_t message[SHA3_256_RATE], expected[32];
      memcpy(message, prefix, prefix_length);
      memcpy(message + prefix_length, index, 4);
      memcpy(message + prefix_length + 4, items + i * item_length, item_length);
      sha3_256(expected, message, length);
      EXPECT(memcmp(digests + 32 * i, expected, 32) == 0);
    }
  }
}
