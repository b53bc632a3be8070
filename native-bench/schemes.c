// The steps of any KEM and of any signature scheme. They cycle through several keys, so that the
// branch predictor cannot learn where one of them rejects its samples.
#include <stdio.h>
#include <string.h>

#include "driver.h"
#include "exchanges.h"

#define MAX_SCHEMES 64
// A signature's number of tries is geometric, so the median of shorter batches would fall below
// the mean.
#define SIGNERS 16

typedef struct {
  const void *scheme;
  void *prepared_public, *prepared_secret;
  // `sealed` is a cipher text or a signature.
  struct {
    uint8_t *seed, *coins, *public_key, *secret_key, *sealed;
  } inputs[EXCHANGES];
} entrant;

// The odd lengths keep the outputs out of each other's cache sets.
static _Alignas(32) uint8_t output[2][MAX_BYTES + 1056];
// No context, and 32 bytes.
static const uint8_t message[2 + 32];

static uint8_t *keep(const uint8_t *bytes, size_t length) {
  return memcpy(allocate(length), bytes, length);
}

// The scheme that first entered under this name.
static const void *first_of(const char *benchmark, const void *scheme) {
  static const char *names[MAX_SCHEMES];
  static const void *schemes[MAX_SCHEMES];
  size_t i = 0;
  while (names[i] && strcmp(names[i], benchmark) != 0) {
    insist(++i < MAX_SCHEMES, benchmark, "too many schemes");
  }
  names[i] = benchmark;
  return schemes[i] = schemes[i] ? schemes[i] : scheme;
}

#define STEP(type, name, inputs_used, call)                                                        \
  static void name(const void *subject, size_t turn) {                                             \
    const entrant *self = subject;                                                                 \
    const type *it = self->scheme;                                                                 \
    const __typeof__(self->inputs[0]) *in = &self->inputs[turn % inputs_used];                     \
    it->call;                                                                                      \
  }

STEP(kem, keygen, EXCHANGES, keygen(it, output[0], output[1], in->seed))
STEP(kem, encapsulate, EXCHANGES, encapsulate(it, output[0], output[1], in->public_key, in->coins))
STEP(kem, decapsulate, EXCHANGES, decapsulate(it, output[0], in->sealed, in->secret_key))
STEP(kem, encapsulate_prepared, EXCHANGES,
     encapsulate_prepared(it, output[0], output[1], self->prepared_public, in->coins))
STEP(kem, decapsulate_prepared, 1,
     decapsulate_prepared(it, output[0], in->sealed, self->prepared_secret))

void add_kem(const char *benchmark, const kem *scheme) {
  if (!wants(benchmark)) {
    return;
  }
  static exchange runs[EXCHANGES];
  const kem_lengths *lengths = &((const kem *)first_of(benchmark, scheme))->lengths;
  insist(lengths->public_key <= MAX_BYTES && lengths->secret_key <= MAX_BYTES &&
             lengths->cipher_text <= MAX_BYTES,
         benchmark, "larger than MAX_BYTES");
  run_exchanges(runs, scheme, lengths);
  printf("digest\t%s\t%s\t", contender, benchmark);
  print_transcript(runs, lengths);

  entrant *self = allocate(sizeof *self);
  self->scheme = scheme;
  for (size_t i = 0; i < EXCHANGES; i++) {
    const exchange *run = &runs[i];
    insist(memcmp(run->sent, run->received, sizeof run->sent) == 0, benchmark, "secrets differ");
    self->inputs[i].seed = keep(run->seed, lengths->seed);
    self->inputs[i].coins = keep(run->coins, lengths->coins);
    self->inputs[i].public_key = keep(run->public_key, lengths->public_key);
    self->inputs[i].secret_key = keep(run->secret_key, lengths->secret_key);
    self->inputs[i].sealed = keep(run->cipher_text, lengths->cipher_text);
  }
  add_batched((step){benchmark, "keygen", keygen, self}, 1);
  add_batched((step){benchmark, "encapsulate", encapsulate, self}, 1);
  add_batched((step){benchmark, "decapsulate", decapsulate, self}, 1);
  if (scheme->prepare_public) {
    self->prepared_public = allocate(scheme->lengths.prepared_public);
    self->prepared_secret = allocate(scheme->lengths.prepared_secret);
    scheme->prepare_public(scheme, self->prepared_public, runs[0].public_key);
    scheme->prepare_secret(scheme, self->prepared_secret, runs[0].secret_key);
    add_batched((step){benchmark, "encapsulate, prepared", encapsulate_prepared, self}, 1);
    add_batched((step){benchmark, "decapsulate, prepared", decapsulate_prepared, self}, 1);
  }
}

// New bytes for each turn, so that the tries average out over the rounds.
static const uint8_t *fresh(size_t turn) {
  static uint8_t bytes[128];
  return memcpy(bytes, &turn, sizeof turn);
}

STEP(signature, signing_keygen, SIGNERS, keygen(it, output[0], output[1], ((void)in, fresh(turn))))
STEP(signature, sign, SIGNERS,
     sign(it, output[0], message, sizeof message, in->secret_key, fresh(turn)))
STEP(signature, verify, SIGNERS, verify(it, in->sealed, message, sizeof message, in->public_key))

void add_signature(const char *benchmark, const signature *scheme) {
  if (!wants(benchmark)) {
    return;
  }
  const signature_lengths *lengths = &((const signature *)first_of(benchmark, scheme))->lengths;
  const size_t each = lengths->public_key + lengths->secret_key + lengths->signature;
  uint8_t *all = allocate(SIGNERS * each);
  entrant *self = allocate(sizeof *self);
  self->scheme = scheme;
  for (size_t i = 0; i < SIGNERS; i++) {
    uint8_t *public_key = self->inputs[i].public_key = all + i * each;
    uint8_t *secret_key = self->inputs[i].secret_key = public_key + lengths->public_key;
    uint8_t *sealed = self->inputs[i].sealed = secret_key + lengths->secret_key;
    insist(scheme->keygen(scheme, public_key, secret_key, fresh(i)) &&
               scheme->sign(scheme, sealed, message, sizeof message, secret_key, fresh(i)) &&
               scheme->verify(scheme, sealed, message, sizeof message, public_key),
           benchmark, "its own signature is refused");
  }
  agree(benchmark, all, SIGNERS * each);
  add_batched((step){benchmark, "keygen", signing_keygen, self}, SIGNERS);
  add_batched((step){benchmark, "sign", sign, self}, SIGNERS);
  add_batched((step){benchmark, "verify", verify, self}, SIGNERS);
}
