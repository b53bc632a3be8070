// The parameter sets of Bindel, Buchmann and Rieß for ZZDSD.
#ifndef CONCLAVE_ZZDSD_SETS_H
#define CONCLAVE_ZZDSD_SETS_H

#include "research/ring/exp.h"
#include "research/ring/gaussian.h"
#include "research/ring/ring.h"
#include "research/zzdsd/invertible.h"

#define ZZDSD_HASH_BYTES 32

typedef enum {
  ZZDSD_100,
  ZZDSD_210,
  ZZDSD_ONE_PASS_81,
  ZZDSD_ONE_PASS_160,
  ZZDSD_SET_COUNT
} zzdsd_set_id;

// Which rejection constant M a party uses. It is the mean number of tries, and the peer need not
// know it. The paper's is too small for the proof, and serves only to repeat the paper's timings.
typedef enum { ZZDSD_SOUND, ZZDSD_PAPER } zzdsd_constant;

typedef struct {
  zzdsd_set_id id;
  bool is_one_pass;
  ring ring;
  ring_element a;
  wide_prime wide_q;                  // unless the ring is split
  gaussian secret, wide, challenge;   // σ1, σ2 and σ3
  exp_table weights;                  // of σ2
  int64_t penalties[ZZDSD_PAPER + 1]; // ceil(2·σ2²·ln M), for each constant
} zzdsd_set;

// Builds the set's public tables at the first call, which is not thread-safe.
const zzdsd_set *zzdsd_open(zzdsd_set_id id);

typedef enum {
  ZZDSD_FOR_A,
  ZZDSD_FOR_SECRET,
  ZZDSD_FOR_NOISE,
  ZZDSD_FOR_REQUEST,
  ZZDSD_FOR_REPLY,
  ZZDSD_FOR_KEY
} zzdsd_purpose;

static inline uint32_t zzdsd_label(const zzdsd_set *set, zzdsd_purpose purpose) {
  return (uint32_t)set->id << 8 | purpose;
}

// SHA3-256 of the domain, the label, `head` and `tail`. The digest may replace the head.
void zzdsd_hash(const zzdsd_set *set, uint8_t digest[ZZDSD_HASH_BYTES], zzdsd_purpose purpose,
                const uint8_t head[ZZDSD_HASH_BYTES], const uint8_t *tail, size_t tail_length);

#endif
