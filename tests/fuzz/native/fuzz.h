// A fuzzer's input is a list of edits to a target's valid inputs, so that even a key of a megabyte
// is nearly right. A driver (seeded.c or libfuzzer.c) runs the targets of one file in families/.
#ifndef CONCLAVE_TEST_FUZZ_H
#define CONCLAVE_TEST_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "research/ring/ring.h"

#define PARTS 3
#define EDIT_BYTES 8

// `count` numbers, packed least significant bit first, that must each be below `modulus`.
typedef struct {
  uint64_t modulus;
  size_t count;
} packed_row;

typedef struct target target;
struct target {
  const void *scheme;
  // Of the inputs that are edited. Unused ones, at the end, are 0.
  size_t lengths[PARTS];
  // What part 0 starts with. Edits aim at these moduli.
  packed_row rows[2];
  // Whether an altered cipher text may give the same secret, or an altered key accept a signature.
  bool is_malleable;
  // Whether its calls take much longer than its lengths suggest.
  bool is_slow;
  // Fills `valid`, and may set `kept`.
  void (*prepare)(target *self);
  void (*check)(const target *self, uint8_t *const parts[PARTS]);
  uint8_t *valid[PARTS];
  void *kept;
};

// Each file in families/ defines this, and adds its targets.
void list_targets(void);
void add_target(target added);
void add_kem(const kem *scheme, target claims);
void add_signature(const signature *scheme);
void add_signature_with(const signature *scheme, target claims);
// Describes a packed element in `rows`.
target with_rows_of(const ring *r, target claims);
void add_ring(const ring *r);

// The first byte picks a target, and each further EDIT_BYTES make one edit.
void run_input(const uint8_t *input, size_t length);
size_t target_count(void);
const target *target_at(size_t index);

bool is_intact(const target *self, uint8_t *const parts[PARTS], size_t part);

// Reads `rows` a bit at a time, with none of the code under test.
bool is_in_range(const target *self, const uint8_t *bytes);

// Fixed bytes for a seed or coins.
extern uint8_t fuzz_coins[8192];

// An output buffer of just this length, full of a pattern that differs at each call.
uint8_t *new_output(size_t length);
// Requires that a call which refused left the pattern or zeros, and frees the buffer.
void close_output(uint8_t *output, size_t length, bool is_accepted);

#endif
