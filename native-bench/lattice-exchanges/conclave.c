// This project's core, with whichever back end the compiler's flags choose.
#include <string.h>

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

static instance instances[EXCHANGE_COUNT];
static held_keys parties[EXCHANGE_COUNT][2];

// With the names of bench/lattice/exchanges/names.ts.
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

static const char *open_exchange(size_t index) {
  const instance *self = &instances[index];
  instances[index] = describe(index);
  for (int side = SENDER; side <= RECEIVER; side++) {
    held_keys *keys = &parties[index][side];
    generate(self, keys, side);
    // The digests are made off the clock and need only differ, so they cover the padding too.
    HASH(keys->public_digest, DIGEST_BYTES, "kem key", {keys->public_key, MAX_BYTES});
    HASH(keys->secret_digest, DIGEST_BYTES, "kem secret", {keys->secret_key, MAX_BYTES});
    if (self->static_kem) {
      prepare_keys(self->static_kem, keys);
    }
  }
  return self->name;
}

static void keygen(size_t index, uint32_t turn) {
  static held_keys discarded;
  generate(&instances[index], &discarded, turn);
}

static bool run_exchange(size_t index, exchange_run *run) {
  return instances[index].protocol(&instances[index], parties[index], run);
}

__attribute__((visibility("default"))) const exchange_contender CONTENDER = {
    VEC64_LANES == 4 ? "pq-conclave, native AVX2" : "pq-conclave, native portable", open_exchange,
    keygen, run_exchange};
