// Seeded runs through a KEM, which every contender must reproduce and is then timed on. The tests
// hold each build to the digests that PQClean gives here.
#ifndef NATIVE_BENCH_EXCHANGES_H
#define NATIVE_BENCH_EXCHANGES_H

#include "kem/kem.h"

#define EXCHANGES 24

// Room for any seed, coins, key or cipher text.
#define MAX_BYTES 20480

typedef struct {
  _Alignas(32) uint8_t seed[MAX_BYTES];
  uint8_t coins[MAX_BYTES];
  uint8_t public_key[MAX_BYTES];
  uint8_t secret_key[MAX_BYTES];
  uint8_t cipher_text[MAX_BYTES];
  uint8_t sent[64];
  uint8_t received[64];
  uint8_t rejected[64]; // what the cipher text gives with one bit changed
} exchange;

// Seeds and coins take turns in the SHAKE128 stream of nothing. The changed bit moves in even steps
// from the first to the last.
void run_exchanges(exchange runs[EXCHANGES], const kem *scheme, const kem_lengths *lengths);

// Prints a line: the SHA3-256 of each run's outputs, in the order of the fields.
void print_transcript(const exchange runs[EXCHANGES], const kem_lengths *lengths);

#endif
