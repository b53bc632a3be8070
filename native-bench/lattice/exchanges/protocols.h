// The C calls and hashes that src/pair and src/research/lattice/zzdsd.ts make, in the same order.
// Both parties share one stack and wipe nothing, so this serves timing only.
#ifndef NATIVE_BENCH_EXCHANGES_PROTOCOLS_H
#define NATIVE_BENCH_EXCHANGES_PROTOCOLS_H

#include "parts.h"
#include "research/zzdsd/sets.h"
#include "sign/signature.h"

#define KEY_BYTES 32

enum { SENDER, RECEIVER };

// One exchange. Its randomness comes from `turn`, so every build must reach the same keys.
typedef struct {
  uint32_t turn;
  // Called after each step. The parties take turns, and the sender starts.
  void (*end_step)(void);
  uint8_t keys[2][KEY_BYTES];
} exchange_run;

typedef struct instance instance;

// One of static_kem, signing and zzdsd makes the long-term keys, and the others are null.
struct instance {
  const char *name;
  bool (*protocol)(const instance *self, const held_keys parties[2], exchange_run *run);
  const kem *static_kem, *ephemeral_kem;
  const signature *signing;
  const zzdsd_set *zzdsd;
  zzdsd_constant constant;
};

bool run_fsxy(const instance *self, const held_keys parties[2], exchange_run *run);
bool run_peikert(const instance *self, const held_keys parties[2], exchange_run *run);
bool run_zzdsd(const instance *self, const held_keys parties[2], exchange_run *run);

#endif
