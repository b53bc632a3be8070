// AES-256 encryption (FIPS 197), bitsliced, so that it reads no table.
#ifndef CONCLAVE_AES_H
#define CONCLAVE_AES_H

#include <stdint.h>

#define AES_BLOCK_BYTES 16
#define AES_ROUNDS 14

// Eight planes of 16 bits, four to a word. Bit i of plane k is bit k of byte i.
typedef struct {
  uint64_t low;
  uint64_t high;
} aes_planes;

// Its owner wipes it.
typedef struct {
  aes_planes rounds[AES_ROUNDS + 1];
} aes_key;

void aes_expand_key(aes_key *expanded, const uint8_t key[32]);
void aes_encrypt(const aes_key *key, uint8_t block[AES_BLOCK_BYTES]);

// The stream of counter mode, whose big-endian counter starts at zero, as `count` little-endian
// words. That is at most 1,024, so only the counter's last byte changes.
void aes_counter_stream(uint32_t *words, int count, const uint8_t key[32]);

#endif
