// Times each encrypt-then-MAC KEM against its FO original, and HQC. McEliece's key generation is
// too slow for this many rounds, and is left to the WASM benchmark.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "keccak/sha3.h"
#include "mlkem/mlkem.h"
#include "report.h"
#include "research/etm/mlkem_etm.h"
#include "research/hqc/hqc.h"
#include "unchecked.h"

#define MAX_CASES 192
#define MAX_ENTRANTS (1 + 2 * MAC_COUNT)
#define MAX_PUBLIC_BYTES (MCELIECE_PUBLIC_KEY_BYTES(13, 8192, 128) + ETM_KEY_BYTES)
// Room for any secret key or cipher text.
#define MAX_BYTES 16384
// Operations cycle through this many seeds or coins.
#define INPUTS 16
#define MAX_RANDOM_BYTES 128

typedef struct {
  _Alignas(KEM_PREPARED_ALIGNMENT) uint8_t prepared_public[MAX_PUBLIC_BYTES];
  uint8_t public_key[MAX_PUBLIC_BYTES];
  uint8_t secret_key[MAX_BYTES];
} key_pair;

typedef struct {
  const kem *scheme;
  const key_pair *keys;
  uint8_t cipher_text[MAX_BYTES];
} entrant;

static const char *const checked_names[MAC_COUNT] = {"EtM, poly1305, native", "EtM, gmac, native",
                                                     "EtM, cmac, native", "EtM, kmac256, native"};
static const char *const unchecked_names[MAC_COUNT] = {
    "EtM, poly1305, unchecked, native", "EtM, gmac, unchecked, native",
    "EtM, cmac, unchecked, native", "EtM, kmac256, unchecked, native"};

static uint8_t random_inputs[INPUTS][MAX_RANDOM_BYTES];
static uint8_t output[2][MAX_BYTES];
static key_pair original_keys, etm_keys;
static entrant entrants[MAX_ENTRANTS];
static timed_case cases[MAX_CASES];
static size_t entrant_count, case_count, measured_count;

static void keygen(const void *subject, size_t turn) {
  const kem *scheme = ((const entrant *)subject)->scheme;
  scheme->keygen(scheme, output[0], output[1], random_inputs[turn % INPUTS]);
}

static void encapsulate(const void *subject, size_t turn) {
  const entrant *self = subject;
  self->scheme->encapsulate(self->scheme, output[0], output[1], self->keys->public_key,
                            random_inputs[turn % INPUTS]);
}

// A scheme with nothing to prepare does the plain operation.
static void encapsulate_prepared(const void *subject, size_t turn) {
  const entrant *self = subject;
  if (!self->scheme->encapsulate_prepared) {
    encapsulate(subject, turn);
    return;
  }
  self->scheme->encapsulate_prepared(self->scheme, output[0], output[1],
                                     self->keys->prepared_public, random_inputs[turn % INPUTS]);
}

static void decapsulate(const void *subject, size_t turn) {
  (void)turn;
  const entrant *self = subject;
  self->scheme->decapsulate(self->scheme, output[0], self->cipher_text, self->keys->secret_key);
}

static void generate(key_pair *keys, const kem *scheme) {
  scheme->keygen(scheme, keys->public_key, keys->secret_key, random_inputs[0]);
  if (scheme->prepare_public) {
    scheme->prepare_public(scheme, keys->prepared_public, keys->public_key);
  }
}

// Adds one more operation of the latest entrant.
static void add_case(const char *benchmark, const char *name, const char *operation,
                     void (*run)(const void *, size_t)) {
  if (case_count == MAX_CASES) {
    fputs("There are more cases than MAX_CASES.\n", stderr);
    exit(EXIT_FAILURE);
  }
  cases[case_count++] = (timed_case){.benchmark = benchmark,
                                     .operation = operation,
                                     .contender = name,
                                     .run = run,
                                     .subject = &entrants[entrant_count - 1]};
}

// Stops the benchmark unless the scheme recovers its own secret.
static void enter(const char *benchmark, const char *name, const kem *scheme,
                  const key_pair *keys) {
  entrant *self = &entrants[entrant_count++];
  *self = (entrant){.scheme = scheme, .keys = keys};
  encapsulate(self, 1);
  memcpy(self->cipher_text, output[0], scheme->lengths.cipher_text);
  decapsulate(self, 0);
  if (memcmp(output[0], output[1], scheme->lengths.shared_secret) != 0) {
    fprintf(stderr, "%s (%s) does not recover its own secret.\n", benchmark, name);
    exit(EXIT_FAILURE);
  }
  add_case(benchmark, name, "encapsulate", encapsulate);
  add_case(benchmark, name, "decapsulate", decapsulate);
}

static void measure_entrants(void) {
  measure(cases + measured_count, case_count - measured_count);
  print_table(cases + measured_count, case_count - measured_count);
  measured_count = case_count;
  entrant_count = 0;
}

static void time_mlkem(const char *benchmark, const kem *original, const kem variants[MAC_COUNT]) {
  generate(&original_keys, original);
  generate(&etm_keys, &variants[0]);
  enter(benchmark, "FO original, native", original, &original_keys);
  for (int mac = 0; mac < MAC_COUNT; mac++) {
    enter(benchmark, checked_names[mac], &variants[mac], &etm_keys);
  }
  measure_entrants();
}

static void enter_mceliece(const char *benchmark, const char *name, const kem *scheme,
                           const key_pair *keys) {
  enter(benchmark, name, scheme, keys);
  add_case(benchmark, name, "encapsulate, prepared", encapsulate_prepared);
}

static void time_mceliece(const char *benchmark, uint32_t size) {
  generate(&original_keys, &mceliece_kems[size][1]);
  generate(&etm_keys, &mceliece_etm_kems[size][0]);
  enter_mceliece(benchmark, "FO original, native", &mceliece_kems[size][1], &original_keys);
  for (mac_kind mac = 0; mac < MAC_COUNT; mac++) {
    enter_mceliece(benchmark, checked_names[mac], &mceliece_etm_kems[size][mac], &etm_keys);
    enter_mceliece(benchmark, unchecked_names[mac], mceliece_unchecked(size, mac), &etm_keys);
  }
  measure_entrants();
}

static void time_hqc(const char *benchmark, const kem *scheme, const char *name) {
  generate(&original_keys, scheme);
  enter(benchmark, name, scheme, &original_keys);
  add_case(benchmark, name, "keygen", keygen);
  measure_entrants();
}

int main(int argc, char **argv) {
  bool has_avx2 = false;
#ifdef __x86_64__
  has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  if (!has_avx2) {
    fputs("On x86-64 this benchmark needs AVX2 and BMI2.\n", stderr);
    return EXIT_FAILURE;
  }
#endif
  printf("Medians of %d interleaved batches, compiled by %s.\n", ROUNDS, COMPILER);
  shake128((uint8_t *)random_inputs, sizeof random_inputs, output[0], 0);

  time_mlkem("ML-KEM-EtM-512", &mlkem_512, mlkem_etm_kems[0]);
  time_mlkem("ML-KEM-EtM-768", &mlkem_768, mlkem_etm_kems[1]);
  time_mlkem("ML-KEM-EtM-1024", &mlkem_1024, mlkem_etm_kems[2]);

  uint32_t size = 0;
#define TIME_MCELIECE(name, m, n, t) time_mceliece("McElieceEtM-" #name, size++);
  MCELIECE_SIZES(TIME_MCELIECE)

  const char *ours = has_avx2 ? "pq-conclave, native AVX2" : "pq-conclave, native portable";
  time_hqc("HQC-128", &hqc_128, ours);
  time_hqc("HQC-192", &hqc_192, ours);
  time_hqc("HQC-256", &hqc_256, ours);

  if (argc > 1 && !write_json(argv[1], has_avx2, cases, case_count)) {
    perror(argv[1]);
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
