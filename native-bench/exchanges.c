#include "exchanges.h"

#include <stdio.h>
#include <string.h>

#include "keccak/sha3.h"

void run_exchanges(exchange runs[EXCHANGES], const kem *scheme, const kem_lengths *lengths) {
  sponge stream;
  sponge_init(&stream, SHAKE128_RATE);
  sponge_finish(&stream, SHAKE_SUFFIX);
  memset(runs, 0, EXCHANGES * sizeof *runs);

  for (uint32_t number = 0; number < EXCHANGES; number++) {
    exchange *run = &runs[number];
    sponge_squeeze(&stream, run->seed, lengths->seed);
    sponge_squeeze(&stream, run->coins, lengths->coins);
    scheme->keygen(scheme, run->public_key, run->secret_key, run->seed);
    scheme->encapsulate(scheme, run->cipher_text, run->sent, run->public_key, run->coins);
    scheme->decapsulate(scheme, run->received, run->cipher_text, run->secret_key);

    const uint32_t bit = (8 * lengths->cipher_text - 1) * number / (EXCHANGES - 1);
    run->cipher_text[bit / 8] ^= 1 << bit % 8;
    scheme->decapsulate(scheme, run->rejected, run->cipher_text, run->secret_key);
    run->cipher_text[bit / 8] ^= 1 << bit % 8;
  }
}

void print_transcript(const exchange runs[EXCHANGES], const kem_lengths *lengths) {
  sponge transcript;
  sponge_init(&transcript, SHA3_256_RATE);
  for (const exchange *run = runs; run < runs + EXCHANGES; run++) {
    sponge_absorb(&transcript, run->public_key, lengths->public_key);
    sponge_absorb(&transcript, run->secret_key, lengths->secret_key);
    sponge_absorb(&transcript, run->cipher_text, lengths->cipher_text);
    sponge_absorb(&transcript, run->sent, lengths->shared_secret);
    sponge_absorb(&transcript, run->received, lengths->shared_secret);
    sponge_absorb(&transcript, run->rejected, lengths->shared_secret);
  }
  uint8_t digest[32];
  sponge_finish(&transcript, SHA3_SUFFIX);
  sponge_squeeze(&transcript, digest, sizeof digest);
  for (size_t i = 0; i < sizeof digest; i++) {
    printf("%02x", digest[i]);
  }
  putchar('\n');
}
