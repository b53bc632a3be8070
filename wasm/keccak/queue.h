// Runs unrelated hashes side by side. A permutation costs the same however many of its lanes do
// useful work, so a lane takes the next waiting job as soon as it is free.
#ifndef CONCLAVE_KECCAK_QUEUE_H
#define CONCLAVE_KECCAK_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

#include "keccak/keccak.h"
#include "keccak/sha3.h"

#define HASH_HEAD_BYTES 32
#define HASH_QUEUE_CAPACITY 32 // a power of two
#define HASH_GOES_ON 0 // as a suffix: the input is not padded, and the output is the whole state

// What a reader is shown: the rate, then enough slack for a vector load near the end.
#define HASH_READER_BYTES (SHAKE128_RATE + 8)

// Takes one block of an output stream, and returns how much more it wants to produce.
typedef uint32_t hash_reader(void *output, uint32_t wanted, const uint8_t block[HASH_READER_BYTES]);

// The same with no copy: word i of the block is state[i · KECCAK_LANES].
typedef uint32_t hash_state_reader(void *output, uint32_t wanted, const uint64_t *state);

// Hashes head ‖ tail. Both must stay in place until the job is done.
typedef struct {
  const uint8_t *head; // HASH_HEAD_BYTES long
  const uint8_t *tail;
  void *output;
  // If both are null, the output is plain bytes.
  hash_reader *reader;
  hash_state_reader *state_reader;
  uint32_t tail_length;
  uint32_t wanted; // bytes, a multiple of 8, or whatever the reader counts
  // What follows the tail, low byte first, up to the domain bits and first padding bit. It may
  // start with a few bytes of input if the tail is whole words.
  uint32_t suffix;
  uint8_t rate;
  bool absorbed; // starts false
} hash_job;

typedef struct {
  keccak_lanes states;
  uint8_t block[HASH_READER_BYTES];
  hash_job running[KECCAK_LANES];        // a lane is free when its job wants nothing
  hash_job waiting[HASH_QUEUE_CAPACITY]; // a ring from `first` up to `end`
  uint32_t first;
  uint32_t end;
} hash_queue;

// For an input that is in one piece, of at least HASH_HEAD_BYTES.
static inline hash_job hash_job_of(uint8_t rate, uint32_t suffix, void *output, uint32_t wanted,
                                   const uint8_t *input, uint32_t length) {
  return (hash_job){.head = input,
                    .tail = input + HASH_HEAD_BYTES,
                    .tail_length = length - HASH_HEAD_BYTES,
                    .output = output,
                    .wanted = wanted,
                    .rate = rate,
                    .suffix = suffix};
}

// Absorbs whole blocks into a sponge that has had no input. The caller goes on from there.
static inline hash_job hash_job_for_sponge(sponge *state, const uint8_t *input, uint32_t length) {
  return hash_job_of((uint8_t)state->rate, HASH_GOES_ON, state->lanes, sizeof state->lanes, input,
                     length);
}

void hash_queue_init(hash_queue *queue);

// A new place in `waiting`, at the back of the line or at its front. The caller fills it at once.
uint32_t hash_queue_last_place(hash_queue *queue);
uint32_t hash_queue_first_place(hash_queue *queue);

// These leave a job to be done by the time hash_queue_finish returns. Long jobs should go first,
// so that the lanes end together. If the queue is full, they first do some of its work.
static inline void hash_queue_add(hash_queue *queue, hash_job job) {
  queue->waiting[hash_queue_last_place(queue)] = job;
}

static inline void hash_queue_add_first(hash_queue *queue, hash_job job) {
  queue->waiting[hash_queue_first_place(queue)] = job;
}

// Does a job ahead of those that wait, which meanwhile fill the other lanes.
void hash_queue_run(hash_queue *queue, hash_job job);

// Works until at most `count` jobs are unfinished.
void hash_queue_leave(hash_queue *queue, uint32_t count);

// Does all that is left and wipes the states.
void hash_queue_finish(hash_queue *queue);

#endif
