// What a contender sees of the benchmark. A contender is a shared library that defines `enter`, so
// that two builds of the same source can take turns in one process. Steps also run as WASM.
#ifndef NATIVE_BENCH_HARNESS_H
#define NATIVE_BENCH_HARNESS_H

#include "kem/kem.h"
#include "sign/signature.h"

// One operation to time.
typedef struct {
  const char *benchmark;
  // Null for a step that holds its own clock: it runs once in each round, and calls `report`.
  const char *operation;
  // Does the operation once, on input number `turn`.
  void (*run)(const void *subject, size_t turn);
  const void *subject;
} step;

// Defines the `run` of a step that needs neither a subject nor a turn.
#define KERNEL(name)                                                                               \
  static void name(__attribute__((unused)) const void *subject, __attribute__((unused)) size_t turn)

typedef struct {
  // Steps that cannot be set up side by side go in different parts, which get a process each.
  int part;
  // Whether the user asked for a benchmark. The others are ignored, so this only saves set-up.
  bool (*wants)(const char *benchmark);
  // These check a scheme's bytes against the other contenders', and time all its operations. A peer
  // leaves the lengths out, since pq-conclave enters first.
  void (*add_kem)(const char *benchmark, const kem *scheme);
  void (*add_signature)(const char *benchmark, const signature *scheme);
  void (*add_step)(step what);
  // Gives the steps that follow another contender's name.
  void (*rename)(const char *contender);
  // Fails the benchmark unless every contender gives the same bytes under this label.
  void (*agree)(const char *label, const void *bytes, size_t length);
  void (*report)(const char *benchmark, const char *operation, double microseconds);
  double (*microseconds)(void);
} harness;

__attribute__((visibility("default"))) void enter(const harness *bench);

#endif
