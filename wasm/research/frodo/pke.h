// FrodoPKE, the encryption under FrodoKEM.
//
//   public key   seed of A ‖ B, packed
//   secret       Sᵀ, in little-endian 16-bit numbers
//   cipher text  B′ ‖ C, both packed
#ifndef CONCLAVE_FRODO_PKE_H
#define CONCLAVE_FRODO_PKE_H

#include "research/frodo/matrix.h"
#include "research/frodo/pack.h"

#define FRODO_SQUARE (FRODO_NBAR * FRODO_NBAR)
#define FRODO_MAX_THRESHOLDS 12

// Also the length of seedSE, s, k, the public key's hash and the shared secret.
#define FRODO_MESSAGE_BYTES(message_bits) FRODO_PACKED_BYTES(FRODO_SQUARE, message_bits)
#define FRODO_SECRET_BYTES(n) (2 * FRODO_NBAR * (n))
#define FRODO_PUBLIC_BYTES(n, q_bits)                                                              \
  (FRODO_SEED_A_BYTES + FRODO_PACKED_BYTES(FRODO_NBAR * (n), q_bits))
#define FRODO_CIPHER_BYTES(n, q_bits) FRODO_PACKED_BYTES(FRODO_NBAR *(n) + FRODO_SQUARE, q_bits)

typedef struct {
  int n;
  int q_bits;         // D
  int message_bits;   // B, in each entry of C
  uint32_t hash_rate; // of the SHAKE that does all but expand A
  // The table T_χ without its last entry, which no sample exceeds. A zero ends it.
  int16_t thresholds[FRODO_MAX_THRESHOLDS + 1];
} frodo_parameters;

// The public key must already hold the seed of A.
void frodo_pke_keygen(const frodo_parameters *set, uint8_t *public_key, uint8_t *secret,
                      const uint8_t *noise_seed);
void frodo_pke_encrypt(const frodo_parameters *set, uint8_t *cipher_text, const uint8_t *message,
                       const uint8_t *public_key, const uint8_t *noise_seed);
void frodo_pke_decrypt(const frodo_parameters *set, uint8_t *message, const uint8_t *cipher_text,
                       const uint8_t *secret);

#endif
