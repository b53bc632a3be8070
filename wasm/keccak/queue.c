#include "keccak/queue.h"

#include "common/secret.h"

// One state among the interleaved ones: its word i is state[i * STRIDE].
#define STRIDE KECCAK_LANES

// A turn of a loop costs more than moving a word, so loops take this many at once.
#define RUN 4

static inline uint64_t load_word(const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

// Absorbs as much of the tail as fits from word `first` of the block, and pads if that was all.
static void absorb_tail(uint64_t *state, hash_job *job, uint32_t first) {
  uint32_t room = job->rate - 8 * first;
  uint32_t taken = job->tail_length < room ? job->tail_length : room;
  const uint8_t *tail = job->tail;
  uint64_t *word = state + first * STRIDE;
  job->tail += taken;
  job->tail_length -= taken;

  uint32_t words = taken / 8;
  ROLLED for (; words >= RUN; words -= RUN, tail += 8 * RUN, word += RUN * STRIDE) {
    for (int i = 0; i < RUN; i++) {
      word[i * STRIDE] ^= load_word(tail + 8 * i);
    }
  }
  ROLLED for (; words > 0; words--, tail += 8, word += STRIDE) { *word ^= load_word(tail); }
  if (taken < room) {
    uint64_t last = job->suffix;
    ROLLED for (uint32_t i = taken % 8; i > 0; i--) { last = last << 8 | tail[i - 1]; }
    *word ^= last;
    state[(job->rate / 8 - 1) * STRIDE] ^= (uint64_t)0x80 << 56;
    job->absorbed = true;
  } else if (job->suffix == HASH_GOES_ON && job->tail_length == 0) {
    job->rate = 8 * KECCAK_WORDS;
    job->absorbed = true;
  }
}

static void start(uint64_t *state, hash_job *job) {
  for (uint32_t i = 0; i < HASH_HEAD_BYTES / 8; i++) {
    state[i * STRIDE] = load_word(job->head + 8 * i);
  }
  for (uint32_t i = HASH_HEAD_BYTES / 8; i < KECCAK_WORDS; i++) {
    state[i * STRIDE] = 0;
  }
  absorb_tail(state, job, HASH_HEAD_BYTES / 8);
}

VEC_INLINE void copy_words(uint8_t *to, const uint64_t *state, int count) {
  for (int i = 0; i < count; i++) {
    memcpy(to + 8 * i, &state[i * STRIDE], 8);
  }
}

static void copy_out(uint8_t *to, const uint64_t *state, uint32_t length) {
  ROLLED for (; length >= 8 * RUN; length -= 8 * RUN, to += 8 * RUN, state += RUN * STRIDE) {
    copy_words(to, state, RUN);
  }
  ROLLED for (; length > 0; length -= 8, to += 8, state += STRIDE) { copy_words(to, state, 1); }
}

static void squeeze(hash_queue *queue, const uint64_t *state, hash_job *job) {
  if (job->state_reader) {
    job->wanted = job->state_reader(job->output, job->wanted, state);
  } else if (job->reader) {
    copy_words(queue->block, state, HASH_READER_BYTES / 8);
    job->wanted = job->reader(job->output, job->wanted, queue->block);
  } else {
    uint32_t given = job->wanted < job->rate ? job->wanted : job->rate;
    copy_out(job->output, state, given);
    job->output = (uint8_t *)job->output + given;
    job->wanted -= given;
  }
}

static uint64_t *lane_state(hash_queue *queue, uint32_t lane) {
  return (uint64_t *)queue->states.words + lane;
}

static uint32_t waiting_count(const hash_queue *queue) { return queue->end - queue->first; }

static uint32_t running_count(const hash_queue *queue) {
  uint32_t count = 0;
  for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
    count += queue->running[lane].wanted > 0;
  }
  return count;
}

// Gives waiting jobs to free lanes, lowest lane first, and moves every job on by one block.
OUT_OF_LINE static void advance(hash_queue *queue) {
  ROLLED for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
    hash_job *job = &queue->running[lane];
    if (job->wanted == 0 && waiting_count(queue) > 0) {
      *job = queue->waiting[queue->first++ % HASH_QUEUE_CAPACITY];
      start(lane_state(queue, lane), job);
    }
  }
  keccak_permute_lanes(&queue->states);
  ROLLED for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
    hash_job *job = &queue->running[lane];
    if (job->wanted == 0) {
      continue;
    }
    if (job->absorbed) {
      squeeze(queue, lane_state(queue, lane), job);
    } else {
      absorb_tail(lane_state(queue, lane), job, 0);
    }
  }
}

static void make_room(hash_queue *queue) {
  while (waiting_count(queue) == HASH_QUEUE_CAPACITY) {
    advance(queue);
  }
}

OUT_OF_LINE uint32_t hash_queue_last_place(hash_queue *queue) {
  make_room(queue);
  return queue->end++ % HASH_QUEUE_CAPACITY;
}

OUT_OF_LINE uint32_t hash_queue_first_place(hash_queue *queue) {
  make_room(queue);
  return --queue->first % HASH_QUEUE_CAPACITY;
}

OUT_OF_LINE void hash_queue_init(hash_queue *queue) {
  memset(queue->states.words, 0, sizeof queue->states.words);
  for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
    queue->running[lane].wanted = 0;
  }
  queue->first = 0;
  queue->end = 0;
}

OUT_OF_LINE void hash_queue_run(hash_queue *queue, hash_job job) {
  make_room(queue);
  uint32_t lane = 0;
  while (queue->running[lane].wanted > 0) {
    if (++lane == KECCAK_LANES) {
      advance(queue);
      lane = 0;
    }
  }
  // The job is first in line for the lowest free lane, so that is where it will run.
  hash_queue_add_first(queue, job);
  do {
    advance(queue);
  } while (queue->running[lane].wanted > 0);
}

OUT_OF_LINE void hash_queue_leave(hash_queue *queue, uint32_t count) {
  while (running_count(queue) + waiting_count(queue) > count) {
    advance(queue);
  }
}

OUT_OF_LINE void hash_queue_finish(hash_queue *queue) {
  hash_queue_leave(queue, 0);
  secret_wipe(queue, offsetof(hash_queue, running));
}
