// Times whole exchanges with a clock around each step, as bench/lattice/exchanges.ts does.
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "mldsa/mldsa.h"
#include "protocols.h"
#include "research/lattice-kem/kems.h"
#include "research/zzdsd/zzdsd.h"
#include "xwing/xwing.h"

#define FSXY(title, lasting, ephemeral)                                                            \
  {.name = title, .protocol = run_fsxy, .static_kem = lasting, .ephemeral_kem = ephemeral}
#define PEIKERT(title, ephemeral, scheme)                                                          \
  {.name = title, .protocol = run_peikert, .ephemeral_kem = ephemeral, .signing = scheme}
#define ZZDSD(title, id, chosen)                                                                   \
  {.name = title, .protocol = run_zzdsd, .zzdsd = zzdsd_open(id), .constant = chosen}
#define BOTH_CONSTANTS(title, id)                                                                  \
  ZZDSD(title, id, ZZDSD_PAPER), ZZDSD(title " with the sound constant", id, ZZDSD_SOUND)

#define EXCHANGE_COUNT 14
#define MAX_STEPS 4
// Rejection sampling makes single runs uneven, and their median would fall well below their mean.
#define RUNS_PER_BATCH 8

static const harness *bench;
static instance instances[EXCHANGE_COUNT];
static held_keys parties[EXCHANGE_COUNT][2];

// With the names of bench/lattice/exchanges.ts.
static instance describe(size_t index) {
  const signature *bliss_i = exported_signatures[0], *bliss_iv = exported_signatures[1];
  const instance all[EXCHANGE_COUNT] = {
      FSXY("FSXY-106", lattice_kem(NEWHOPE_CCA_106), lattice_kem(NEWHOPE_106)),
      FSXY("FSXY-229", lattice_kem(NEWHOPE_CCA_229), lattice_kem(NEWHOPE_229)),
      PEIKERT("Peikert-106", lattice_kem(NEWHOPE_106), bliss_i),
      PEIKERT("Peikert-192", lattice_kem(NEWHOPE_229), bliss_iv),
      BOTH_CONSTANTS("2-ZZDSD-100", ZZDSD_100),
      BOTH_CONSTANTS("2-ZZDSD-210", ZZDSD_210),
      BOTH_CONSTANTS("1-ZZDSD-81", ZZDSD_ONE_PASS_81),
      BOTH_CONSTANTS("1-ZZDSD-160", ZZDSD_ONE_PASS_160),
      FSXY("FSXY by default", &xwing, &xwing),
      PEIKERT("Peikert by default", &xwing, &mldsa_65),
  };
  return all[index];
}

static void generate(const instance *self, held_keys *keys, uint32_t turn) {
  const random_bytes seed = draw(turn, UINT8_MAX);
  if (self->static_kem) {
    self->static_kem->keygen(self->static_kem, keys->public_key, keys->secret_key, seed.at);
  } else if (self->signing) {
    self->signing->keygen(self->signing, keys->public_key, keys->secret_key, seed.at);
  } else {
    memcpy(keys->secret_key, seed.at, ZZDSD_SEED_BYTES);
    zzdsd_public_key(self->zzdsd, keys->public_key, keys->secret_key);
  }
}

static void make_keys(const instance *self, held_keys pair[2]) {
  for (int side = SENDER; side <= RECEIVER; side++) {
    held_keys *keys = &pair[side];
    generate(self, keys, side);
    // The digests are made off the clock and need only differ, so they cover the padding too.
    HASH(keys->public_digest, DIGEST_BYTES, "kem key", {keys->public_key, MAX_BYTES});
    HASH(keys->secret_digest, DIGEST_BYTES, "kem secret", {keys->secret_key, MAX_BYTES});
    if (self->static_kem) {
      prepare_keys(self->static_kem, keys);
    }
  }
}

// The mean microseconds of each step in this batch.
static double means[MAX_STEPS], last_lap;
static size_t steps;

static void end_step(void) {
  const double now = bench->microseconds();
  means[steps++] += (now - last_lap) / RUNS_PER_BATCH;
  last_lap = now;
}

static exchange_run run_once(const instance *self, uint32_t turn) {
  exchange_run run = {.turn = turn, .end_step = end_step};
  steps = 0;
  last_lap = bench->microseconds();
  if (!self->protocol(self, parties[self - instances], &run) ||
      memcmp(run.keys[SENDER], run.keys[RECEIVER], KEY_BYTES) != 0) {
    abort();
  }
  return run;
}

static void time_batch(const void *subject, size_t round) {
  static const char *const names[MAX_STEPS] = {"sender, step 1", "receiver, step 1",
                                               "sender, step 2", "receiver, step 2"};
  const instance *self = subject;
  memset(means, 0, sizeof means);
  for (uint32_t i = 0; i < RUNS_PER_BATCH; i++) {
    run_once(self, (uint32_t)round * RUNS_PER_BATCH + i);
  }
  bench->report(self->name, "sender", means[0] + means[2]);
  bench->report(self->name, "receiver", means[1] + means[3]);
  bench->report(self->name, "total", means[0] + means[1] + means[2] + means[3]);
  for (size_t i = 0; i < steps; i++) {
    // A party with one step has no row for it.
    if (i % 2 + 2 < steps) {
      bench->report(self->name, names[i], means[i]);
    }
  }
}

static void keygen(const void *subject, size_t turn) {
  static held_keys discarded;
  generate(subject, &discarded, (uint32_t)turn);
}

void enter(const harness *given) {
  bench = given;
  for (size_t index = 0; index < EXCHANGE_COUNT; index++) {
    instance *self = &instances[index];
    *self = describe(index);
    make_keys(self, parties[index]);
    bench->agree(self->name, run_once(self, 0).keys, KEY_BYTES);
    // Portable ZZDSD would take minutes, so it is only checked.
    if (VEC64_LANES > 1 || !self->zzdsd) {
      bench->add_step((step){self->name, "keygen", keygen, self});
      bench->add_step((step){self->name, NULL, time_batch, self});
    }
  }
}
