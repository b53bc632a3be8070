// driver <rounds> <part> <filter|filter...> [<contender> <library>]...
// Times the contenders' steps in turns, so that a change in the machine's speed reaches them all.
// It prints a line for each digest and each batch, which scripts/bench/native.ts sums up.
#define _GNU_SOURCE
#include "driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "keccak/sha3.h"

#ifdef __x86_64__
#include <x86intrin.h>
// The time-stamp counter keeps its pace when the clock changes.
static uint64_t cycles(void) { return __rdtsc(); }
#else
static uint64_t cycles(void) { return 0; }
#endif

#define BATCH_MICROSECONDS 400
#define MAX_STEPS 1024

typedef struct {
  step what;
  const char *contender;
  size_t batch, turn;
} entry;

const char *contender;
static const char *filters;
static entry entries[MAX_STEPS];
static size_t count;

void insist(bool holds, const char *benchmark, const char *fault) {
  if (!holds) {
    fprintf(stderr, "%s of %s: %s\n", benchmark, contender, fault);
    exit(EXIT_FAILURE);
  }
}

void *allocate(size_t length) {
  const size_t rounded = (length | (KEM_PREPARED_ALIGNMENT - 1)) + 1;
  void *memory = aligned_alloc(KEM_PREPARED_ALIGNMENT, rounded);
  insist(memory, "The set-up", "out of memory");
  return memset(memory, 0, rounded);
}

bool wants(const char *benchmark) {
  bool found = *filters == 0;
  char *copy = strdup(filters);
  for (char *filter = strtok(copy, "|"); filter; filter = strtok(NULL, "|")) {
    found |= strcasestr(benchmark, filter) != NULL;
  }
  free(copy);
  return found;
}

void add_batched(step what, size_t least_batch) {
  insist(count < MAX_STEPS, what.benchmark, "too many steps");
  if (wants(what.benchmark)) {
    entries[count++] = (entry){what, contender, least_batch, 0};
  }
}

static void add_step(step what) { add_batched(what, 1); }

static void rename_contender(const char *name) { contender = name; }

void agree(const char *label, const void *bytes, size_t length) {
  uint8_t digest[32];
  shake128(digest, sizeof digest, bytes, length);
  printf("digest\t%s\t%s\t", contender, label);
  for (size_t i = 0; i < sizeof digest; i++) {
    printf("%02x", digest[i]);
  }
  putchar('\n');
}

static void print_batch(const char *benchmark, const char *operation, double time, double ticks) {
  printf("batch\t%s\t%s\t%s\t%g\t%g\n", contender, benchmark, operation, time, ticks);
}

static void report(const char *benchmark, const char *operation, double time) {
  print_batch(benchmark, operation, time, 0);
}

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double run_batch(entry *self, size_t batch) {
  const double start = microseconds();
  for (size_t i = 0; i < batch; i++) {
    self->what.run(self->what.subject, self->turn++);
  }
  return (microseconds() - start) / (double)batch;
}

// By the best of several tries, so that one interruption does not leave the batches short.
static void choose_batch(entry *self) {
  const size_t least = self->batch;
  double best = BATCH_MICROSECONDS;
  for (int attempt = 0; attempt < 8; attempt++) {
    const double time = run_batch(self, self->batch);
    best = time > 0 && time < best ? time : best;
    self->batch = least * (size_t)(1 + BATCH_MICROSECONDS / best / (double)least);
  }
  self->batch -= self->batch > least ? least : 0;
}

static void take_turn(entry *self) {
  contender = self->contender;
  // Brings the step back into the caches, or else is all that it needs.
  if (self->batch > 1 || !self->what.operation) {
    run_batch(self, 1);
  }
  if (self->what.operation) {
    const uint64_t first = cycles();
    const double time = run_batch(self, self->batch);
    const double ticks = (double)(cycles() - first) / (double)self->batch;
    print_batch(self->what.benchmark, self->what.operation, time, ticks);
  }
}

int main(int argc, char **argv) {
  const harness bench = {atoi(argv[2]),    wants, add_kem, add_signature, add_step,
                         rename_contender, agree, report,  microseconds};
  filters = argv[3];
  for (int i = 4; i + 1 < argc; i += 2) {
    contender = argv[i];
    void *library = dlopen(argv[i + 1], RTLD_NOW | RTLD_LOCAL);
    __typeof__(enter) *enter_it = library ? dlsym(library, "enter") : NULL;
    insist(enter_it, "The library", dlerror());
    enter_it(&bench);
  }
  for (size_t i = 0; i < count; i++) {
    if (entries[i].what.operation) {
      choose_batch(&entries[i]);
    }
  }
  for (size_t round = 0; round < (size_t)atoi(argv[1]); round++) {
    for (size_t i = 0; i < count; i++) {
      take_turn(&entries[(round + i) % count]);
    }
  }
  return EXIT_SUCCESS;
}
