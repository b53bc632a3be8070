// Shows sampler-rejection.test.ts what the modules do not export. Its arguments are a command and
// decimal numbers, and it prints a line for each answer. σ is in thousandths.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "research/bliss/bliss.h"
#include "research/zzdsd/sets.h"

static char **arguments;

static uint64_t next(void) { return strtoull(*arguments++, NULL, 10); }

static const exp_table *next_table(void) {
  static exp_table table;
  exp_init(&table, next(), 1000);
  return &table;
}

// σ, then each k.
static void print_weights(void) {
  for (const exp_table *table = next_table(); *arguments;) {
    const fixed weight = exp_weight(table, (int64_t)next());
    printf("0x");
    for (int i = FIXED_LIMBS - 1; i >= 0; i--) {
      printf("%08" PRIx32, weight.limbs[i]);
    }
    printf("\n");
  }
}

// σ, then for each test its k, its t if it has one, and the words of its draw.
static void print_verdicts(bool over_cosh) {
  for (const exp_table *table = next_table(); *arguments;) {
    const int64_t k = (int64_t)next(), t = over_cosh ? (int64_t)next() : 0;
    uint64_t draw[EXP_DRAW_WORDS];
    for (size_t i = 0; i < EXP_DRAW_WORDS; i++) {
      draw[i] = next();
    }
    printf("%" PRIu32 "\n",
           over_cosh ? exp_accepts_over_cosh(table, k, t, draw) : exp_accepts(table, k, draw));
  }
}

// A set of ZZDSD.
static void print_penalties(void) {
  const int64_t *penalties = zzdsd_open((zzdsd_set_id)next())->penalties;
  printf("%" PRId64 "\n%" PRId64 "\n", penalties[ZZDSD_SOUND], penalties[ZZDSD_PAPER]);
}

// A level of BLISS, and how many messages to sign. A signature that does not verify counts as 0.
static void print_tries(void) {
  const bliss_set *set = bliss_load((bliss_level)next());
  const uint8_t seed[BLISS_SEED_BYTES] = {0};
  uint8_t public_key[BLISS_PUBLIC_KEY_BYTES], secret_key[BLISS_SECRET_KEY_BYTES];
  bliss_keygen(set, public_key, secret_key, seed);
  for (uint64_t left = next(); left > 0; left--) {
    const uint8_t *message = (const uint8_t *)&left;
    uint8_t signature[BLISS_MAX_SIGNATURE_BYTES];
    const uint32_t tries = bliss_sign(set, signature, message, sizeof left, secret_key, seed);
    const bool is_valid = bliss_verify(set, signature, message, sizeof left, public_key);
    printf("%" PRIu32 "\n", is_valid ? tries : 0);
  }
}

int main(int argc, char **argv) {
  if (argc < 3) {
    return EXIT_FAILURE;
  }
  const char *command = argv[1];
  arguments = argv + 2;
  if (strcmp(command, "weights") == 0) {
    print_weights();
  } else if (strcmp(command, "exp") == 0 || strcmp(command, "cosh") == 0) {
    print_verdicts(strcmp(command, "cosh") == 0);
  } else if (strcmp(command, "penalties") == 0) {
    print_penalties();
  } else if (strcmp(command, "tries") == 0) {
    print_tries();
  } else {
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
