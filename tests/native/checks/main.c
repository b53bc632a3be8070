// Runs the check that is named on the command line.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "keccak/keccak.h"
#include "keccak/sha3.h"

#define MAX_BUFFERS 2048

static sponge stream;
static void *buffers[MAX_BUFFERS];
static size_t buffer_count;

void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
  exit(EXIT_FAILURE);
}

void random_bytes(void *bytes, size_t length) { sponge_squeeze(&stream, bytes, length); }

int random_between(int lowest, int highest) {
  uint32_t word;
  random_bytes(&word, sizeof word);
  return lowest + (int)(word % (uint32_t)(highest - lowest + 1));
}

static void *keep(void *buffer, size_t length) {
  EXPECT(buffer != NULL && buffer_count < MAX_BUFFERS);
  return buffers[buffer_count++] = memset(buffer, 0xa5, length);
}

// At an odd address, which no caller may mind.
uint8_t *exact_buffer(size_t length) { return (uint8_t *)keep(malloc(length + 1), length + 1) + 1; }

void *exact_aligned_buffer(size_t length) { return keep(aligned_alloc(32, length), length); }

static void print_lanes(void) { printf("%d\n", KECCAK_LANES); }

static const struct {
  const char *name;
  void (*run)(void);
} checks[] = {
    {"lanes", print_lanes},
    {"round-constants", check_round_constants},
    {"permutation", check_permutation},
    {"queue", check_queue},
    {"queue-for-sponge", check_queue_for_sponge},
    {"indexed", check_indexed},
    {"ntt", check_ntt},
    {"inverse-ntt", check_inverse_ntt},
    {"inner-product", check_inner_product},
    {"reduction", check_reduction},
    {"compression", check_compression},
    {"packing", check_packing},
    {"uniform-sampler", check_uniform_sampler},
    {"noise-sampler", check_noise_sampler},
    {"dsa-ntt", check_dsa_ntt},
    {"dsa-inner-product", check_dsa_inner_product},
    {"dsa-rounding", check_dsa_rounding},
    {"dsa-pairs", check_dsa_pairs},
    {"dsa-bounds", check_dsa_bounds},
    {"dsa-packing", check_dsa_packing},
    {"dsa-samplers", check_dsa_samplers},
    {"dsa-challenge", check_dsa_challenge},
    {"key-checks", check_key_checks},
    {"transcripts", print_transcripts},
};

int main(int argc, char **argv) {
  sponge_init(&stream, SHAKE128_RATE);
  sponge_finish(&stream, SHAKE_SUFFIX);
  for (size_t i = 0; argc == 2 && i < sizeof checks / sizeof *checks; i++) {
    if (strcmp(argv[1], checks[i].name) == 0) {
      checks[i].run();
      while (buffer_count > 0) {
        free(buffers[--buffer_count]);
      }
      return EXIT_SUCCESS;
    }
  }
  fputs("There is no such check.\n", stderr);
  return EXIT_FAILURE;
}
