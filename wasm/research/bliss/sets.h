// BLISS's parameters. The comments give their names in the paper of Ducas et al.
#ifndef CONCLAVE_BLISS_SETS_H
#define CONCLAVE_BLISS_SETS_H

#include "research/bliss/bliss.h"
#include "research/ring/exp.h"
#include "research/ring/gaussian.h"
#include "research/ring/ntt.h"

#define BLISS_N 512
#define BLISS_Q 12289

typedef struct {
  bool is_built;
  gaussian masks;
  exp_table weights;
} bliss_tables;

struct bliss_set {
  const char *name;
  int32_t ones, twos;       // d1 and d2: how many entries of f, and of g, are ±1 and ±2
  int32_t challenge_weight; // κ
  uint32_t sigma;
  uint32_t dropped_bits; // d
  uint32_t top_modulus;  // p
  int32_t max_norm;      // B2
  int32_t max_entry;     // B∞
  int32_t key_bound;     // floor(5·C²·(d1 + 4·d2)·κ), which no ‖s·c‖² exceeds
  uint32_t gap_bits;     // the Rice parameter for the gaps in a challenge
  uint32_t signature_bytes;

  const ntt_prime *prime;
  bliss_tables *tables;
};

#endif
