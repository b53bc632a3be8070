// What the driver's two files share.
#ifndef NATIVE_BENCH_DRIVER_H
#define NATIVE_BENCH_DRIVER_H

#include "harness.h"

// The driver's name for the contender that is entering or running.
extern const char *contender;

bool wants(const char *benchmark);
// Each batch of the step has `least_batch` runs or more.
void add_batched(step what, size_t least_batch);
void agree(const char *label, const void *bytes, size_t length);
void insist(bool holds, const char *benchmark, const char *fault);
// Zeroed, aligned for a prepared key, and never freed.
void *allocate(size_t length);

void add_kem(const char *benchmark, const kem *scheme);
void add_signature(const char *benchmark, const signature *scheme);

#endif
