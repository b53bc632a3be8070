// One member's arithmetic in the group exchanges of Apon, Choi and Ding. All that a member keeps
// between rounds is a seed, which must serve one run. Polynomials are packed as in ring/pack.h,
// and keys and hints have n bits. A step that returns false met a polynomial out of range.
#ifndef CONCLAVE_RLWE_STEPS_H
#define CONCLAVE_RLWE_STEPS_H

#include "research/rlwe-group/sets.h"

// z = a·s + e.
void rlwe_share(const rlwe_set *set, uint8_t *z, const uint8_t *seed);

// X = (right - left)·s + e'. The first member's e' is wide.
bool rlwe_difference(const rlwe_set *set, uint8_t *x, const uint8_t *left, const uint8_t *right,
                     const uint8_t *seed, bool is_first);

// Adding each X to `running`, and `running` to `total` each time, gives the X their weights.
// The owner wipes it.
typedef struct {
  ring_element running, total;
} rlwe_sum;

// Then add X_i, X_(i+1) and so on: N - 1 of them for Apon's b_i, and N for Choi's.
bool rlwe_sum_start(const rlwe_set *set, rlwe_sum *sum, const uint8_t *left, const uint8_t *seed,
                    bool is_choi, bool is_last);
bool rlwe_sum_add(const rlwe_set *set, rlwe_sum *sum, const uint8_t *x);

// The last member makes the hint, and the others use it.
void rlwe_sum_hint(const rlwe_set *set, uint8_t *key, uint8_t *hint, const rlwe_sum *sum,
                   const uint8_t *seed);
void rlwe_sum_key(const rlwe_set *set, uint8_t *key, const uint8_t *hint, const rlwe_sum *sum);

// received·s + 2e, with an e for each round. Round 0 takes a, and ignores `received`.
bool ding_pass(const rlwe_set *set, uint8_t *sent, const uint8_t *received, const uint8_t *seed,
               uint32_t round);

// The key from the last polynomial received. The first member writes `hint`, and the rest read it.
bool ding_finish(const rlwe_set *set, uint8_t *key, uint8_t *hint, const uint8_t *received,
                 const uint8_t *seed, bool is_first);

#endif
