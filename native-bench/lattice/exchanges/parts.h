// What src/core/hash.ts and src/kem/held-keys.ts give the protocols in TypeScript.
#ifndef NATIVE_BENCH_EXCHANGES_PARTS_H
#define NATIVE_BENCH_EXCHANGES_PARTS_H

#include <stddef.h>

#include "kem/kem.h"

#define DIGEST_BYTES 32
#define MAX_RANDOM_BYTES 64
// Of any key, prepared or not, and of any message.
#define MAX_BYTES 32768

typedef struct {
  const uint8_t *at;
  size_t length;
} span;

#define DIGEST(bytes) {bytes, DIGEST_BYTES}

void hash_spans(uint8_t *output, size_t length, const char *label, const span *inputs,
                size_t count);

#define HASH(output, length, label, ...)                                                           \
  hash_spans(output, length, "pq-conclave/1/" label, (span[]){__VA_ARGS__},                        \
             sizeof((span[]){__VA_ARGS__}) / sizeof(span))

// Bytes that differ for each turn and purpose, which is all that timing needs.
typedef struct {
  uint8_t at[MAX_RANDOM_BYTES];
} random_bytes;

random_bytes draw(uint32_t turn, uint8_t purpose);

// A KEM's keys are prepared if it can do that, and all other keys are plain.
typedef struct {
  _Alignas(KEM_PREPARED_ALIGNMENT) uint8_t public_key[MAX_BYTES], secret_key[MAX_BYTES];
  uint8_t public_digest[DIGEST_BYTES], secret_digest[DIGEST_BYTES];
} held_keys;

// Prepares a plain pair in place.
void prepare_keys(const kem *scheme, held_keys *keys);
void held_keygen(const kem *scheme, uint8_t *public_key, uint8_t *held_secret, const uint8_t *seed);
void held_encapsulate(const kem *scheme, uint8_t *cipher_text, uint8_t *secret,
                      const uint8_t *held_public, const uint8_t *coins);
void held_decapsulate(const kem *scheme, uint8_t *secret, const uint8_t *cipher_text,
                      const uint8_t *held_secret);

#endif
