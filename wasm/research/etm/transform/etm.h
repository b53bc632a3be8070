// The transform of "Faster generic CCA secure KEM transformation using encrypt-then-MAC", around
// any public-key encryption c of a random message m:
//
//   (K̄, k) = SHA3-512(m ‖ H(public key))    tag = MAC(k, c)    K = SHAKE256(K̄ ‖ c ‖ tag)
//
// A cipher text that is refused gets the secret key's z in place of K̄ (Figure 7).
#ifndef CONCLAVE_ETM_H
#define CONCLAVE_ETM_H

#include <stdbool.h>

#include "research/mac/mac.h"

// Shared secrets, z and the public key's hash all have this length.
#define ETM_KEY_BYTES 32

typedef struct {
  mac_kind mac;
  uint32_t message_length;
  uint32_t encryption_length; // of c, which the tag follows
  // For a key that decapsulates once, the tag stands for c, which is never hashed (Figure 15):
  // K = SHAKE256(K̄ ‖ tag), and on refusal K̄ gives way to z XOR the expected tag, which
  // is our departure from it. K then
  // does not bind c against a sender who knows k, unless the MAC is KMAC256.
  bool single_use;
} etm_scheme;

// Appends the tag to the encryption in cipher_text.
void etm_seal(const etm_scheme *scheme, uint8_t *cipher_text, uint8_t *shared_secret,
              const uint8_t *message, const uint8_t *public_hash);

// `failed` is all ones if decryption found a fault, which no tag then makes good, and else zero.
void etm_open(const etm_scheme *scheme, uint8_t *shared_secret, const uint8_t *cipher_text,
              const uint8_t *message, const uint8_t *public_hash, const uint8_t *z,
              uint32_t failed);

#endif
