#include "research/bliss/sets.h"

static ntt_prime prime;
static bliss_tables tables[BLISS_SETS];

static const bliss_set sets[BLISS_SETS] = {
    [BLISS_I] = {.name = "BLISS-I",
                 .ones = 154,
                 .twos = 0,
                 .challenge_weight = 23,
                 .sigma = 215,
                 .dropped_bits = 10,
                 .top_modulus = 24,
                 .max_norm = 12872,
                 .max_entry = 2100,
                 .key_bound = 46478, // C = 1.62
                 .gap_bits = 4,
                 .signature_bytes = BLISS_I_SIGNATURE_BYTES,
                 .prime = &prime,
                 .tables = &tables[BLISS_I]},
    [BLISS_IV] = {.name = "BLISS-IV",
                  .ones = 231,
                  .twos = 31,
                  .challenge_weight = 39,
                  .sigma = 271,
                  .dropped_bits = 8,
                  .top_modulus = 96,
                  .max_norm = 9901,
                  .max_entry = 1613,
                  .key_bound = 244668, // C = 1.88
                  .gap_bits = 3,
                  .signature_bytes = BLISS_IV_SIGNATURE_BYTES,
                  .prime = &prime,
                  .tables = &tables[BLISS_IV]},
};

OUT_OF_LINE const bliss_set *bliss_load(bliss_level level) {
  const bliss_set *set = &sets[level];
  if (!set->tables->is_built) {
    ntt_init(&prime, BLISS_N, BLISS_Q);
    gaussian_init(&set->tables->masks, set->sigma, 1);
    exp_init(&set->tables->weights, set->sigma, 1);
    set->tables->is_built = true;
  }
  return set;
}

size_t bliss_signature_bytes(const bliss_set *set) { return set->signature_bytes; }
