// Saber.PKE without its hashing: the matrix and the noise come in as SHAKE128 output, so that the
// KEM can produce them beside its other hashes.
#ifndef CONCLAVE_SABER_PKE_H
#define CONCLAVE_SABER_PKE_H

#include <stdint.h>

#define SABER_N 256
#define SABER_Q_BITS 13
#define SABER_P_BITS 10
#define SABER_MAX_RANK 4
#define SABER_MESSAGE_BYTES 32

#define SABER_POLY_BYTES(bits) (SABER_N / 8 * (bits))
#define SABER_SECRET_BYTES(rank) ((rank) * SABER_POLY_BYTES(SABER_Q_BITS))
#define SABER_ROUNDED_BYTES(rank) ((rank) * SABER_POLY_BYTES(SABER_P_BITS))
#define SABER_MATRIX_BYTES(rank) ((rank) * SABER_SECRET_BYTES(rank))
#define SABER_NOISE_BYTES(rank, mu) ((rank) * SABER_POLY_BYTES(mu))
#define SABER_CIPHER_BYTES(rank, t_bits) (SABER_ROUNDED_BYTES(rank) + SABER_POLY_BYTES(t_bits))

typedef struct {
  int rank;   // l
  int mu;     // bits of noise for each coefficient of a secret
  int t_bits; // ε_T, what a cipher text keeps of each coefficient that hides a message bit
} saber_parameters;

// `rounded` is the vector b, with which a public key starts.
void saber_pke_keygen(const saber_parameters *set, uint8_t *rounded, uint8_t *secret,
                      const uint8_t *matrix, const uint8_t *noise);

void saber_pke_encrypt(const saber_parameters *set, uint8_t *cipher_text, const uint8_t *message,
                       const uint8_t *rounded, const uint8_t *matrix, const uint8_t *noise);

void saber_pke_decrypt(const saber_parameters *set, uint8_t *message, const uint8_t *cipher_text,
                       const uint8_t *secret);

#endif
