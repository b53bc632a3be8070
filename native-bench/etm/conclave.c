// Times each encrypt-then-MAC KEM against its FO original. Keys do not depend on the MAC, so
// one pair serves all of them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "keccak/sha3.h"
#include "mlkem/mlkem.h"
#include "research/etm/mlkem_etm.h"
#include "unchecked.h"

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
static const harness *bench;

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

static const key_pair *generate(const kem *scheme) {
  key_pair *keys = aligned_alloc(KEM_PREPARED_ALIGNMENT, sizeof *keys);
  scheme->keygen(scheme, keys->public_key, keys->secret_key, random_inputs[0]);
  if (scheme->prepare_public) {
    scheme->prepare_public(scheme, keys->prepared_public, keys->public_key);
  }
  return keys;
}

// Stops the benchmark unless the scheme recovers its own secret.
static void add(const char *benchmark, const char *name, const kem *scheme, const key_pair *keys) {
  entrant *self = malloc(sizeof *self);
  *self = (entrant){.scheme = scheme, .keys = keys};
  encapsulate(self, 1);
  memcpy(self->cipher_text, output[0], scheme->lengths.cipher_text);
  decapsulate(self, 0);
  if (memcmp(output[0], output[1], scheme->lengths.shared_secret) != 0) {
    fprintf(stderr, "%s (%s) does not recover its own secret.\n", benchmark, name);
    exit(EXIT_FAILURE);
  }
  bench->rename(name);
  bench->add_step((step){benchmark, "encapsulate", encapsulate, self});
  bench->add_step((step){benchmark, "decapsulate", decapsulate, self});
  if (strstr(benchmark, "McEliece")) {
    bench->add_step((step){benchmark, "encapsulate, prepared", encapsulate_prepared, self});
  }
}

// `size` is McEliece's, which also runs unchecked, or else negative.
static void add_all(const char *benchmark, const kem *original, const kem *variants, int size) {
  if (!bench->wants(benchmark)) {
    return;
  }
  add(benchmark, "FO original, native", original, generate(original));
  const key_pair *keys = generate(&variants[0]);
  for (mac_kind mac = 0; mac < MAC_COUNT; mac++) {
    add(benchmark, checked_names[mac], &variants[mac], keys);
    if (size >= 0) {
      add(benchmark, unchecked_names[mac], mceliece_unchecked((uint32_t)size, mac), keys);
    }
  }
}

void enter(const harness *given) {
  bench = given;
  shake128((uint8_t *)random_inputs, sizeof random_inputs, output[0], 0);
  add_all("ML-KEM-EtM-512", &mlkem_512, mlkem_etm_kems[0], -1);
  add_all("ML-KEM-EtM-768", &mlkem_768, mlkem_etm_kems[1], -1);
  add_all("ML-KEM-EtM-1024", &mlkem_1024, mlkem_etm_kems[2], -1);
  int size = 0;
#define ADD_MCELIECE(name, m, n, t)                                                                \
  add_all("McElieceEtM-" #name, &mceliece_kems[size][1], mceliece_etm_kems[size], size);           \
  size++;
  MCELIECE_SIZES(ADD_MCELIECE)
}
