// Runs the check that its argument names.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "exchanges.h"
#include "keccak/sha3.h"
#include "research/ntru/ntru.h"
#include "research/saber/saber.h"
#include "vector/vector.h"

static sponge stream;

void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
  exit(EXIT_FAILURE);
}

void *random_buffer(size_t length) {
  uint8_t *bytes = malloc(length);
  EXPECT(bytes);
  sponge_squeeze(&stream, bytes, length);
  return bytes;
}

static void print_lanes(void) { printf("%d\n", VEC64_LANES); }

static void print_transcripts(void) {
  static const kem *const sets[] = {&saber_light,       &saber_standard,    &saber_fire,
                                    &ntru_hps_2048_509, &ntru_hps_2048_677, &ntru_hps_4096_821,
                                    &ntru_hrss_701};
  static exchange runs[EXCHANGES];
  for (size_t i = 0; i < COUNT(sets); i++) {
    run_exchanges(runs, sets[i], &sets[i]->lengths);
    print_transcript(runs, &sets[i]->lengths);
  }
}

static const struct {
  const char *name;
  void (*run)(void);
} checks[] = {
    {"lanes", print_lanes},
    {"multiplier", check_multiplier},
    {"packing", check_packing},
    {"sort", check_sort},
    {"inverses", check_inverses},
    {"ternary-coding", check_ternary_coding},
    {"transcripts", print_transcripts},
};

int main(int argc, char **argv) {
  sponge_init(&stream, SHAKE128_RATE);
  sponge_finish(&stream, SHAKE_SUFFIX);
  for (size_t i = 0; argc == 2 && i < COUNT(checks); i++) {
    if (strcmp(argv[1], checks[i].name) == 0) {
      checks[i].run();
      return EXIT_SUCCESS;
    }
  }
  fputs("There is no such check.\n", stderr);
  return EXIT_FAILURE;
}
