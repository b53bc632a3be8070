// The arithmetic of K-PKE (FIPS 203, section 5). All hashing is left to the caller, who can then
// run it side by side.
#ifndef CONCLAVE_MLKEM_PKE_H
#define CONCLAVE_MLKEM_PKE_H

#include "mlkem/poly.h"

#define MLKEM_MAX_K 4
#define MLKEM_ETA2 2

// Seeds, hashes, messages and shared secrets all have this length.
#define MLKEM_SEED_BYTES 32

// FIPS 203, Table 2.
typedef struct {
  int k;
  int eta1;
  int du;
  int dv;
} mlkem_parameters;

// PRF outputs in the order of their counter N, each with room for eta = 3.
typedef struct {
  uint8_t bytes[2 * MLKEM_MAX_K + 1][POLY_BYTES(2 * 3)];
} pke_noise;

// An expanded key is rows of k NTT-domain polynomials: the k rows of Â transposed, then t̂, and in
// a secret key ŝ. These give the index of a row's first polynomial.
#define PKE_T(k) ((k) * (k))
#define PKE_S(k) ((k) * (k) + (k))
#define PKE_END(k) ((k) * (k) + 2 * (k))

// Algorithm 13. Given the matrix, fills in t̂ and ŝ with coefficients in [0, q).
void pke_keygen(const mlkem_parameters *set, poly *key, const pke_noise *noise);

// The same in steps. The first gives ŝ, also as k factors, which the caller wipes. The second gives
// t̂[i], for which it needs only row i of Â and PRF output k + i.
void pke_make_s(const mlkem_parameters *set, poly *key, poly_factor *s, const pke_noise *noise);
void pke_make_t(const mlkem_parameters *set, poly *key, const poly_factor *s,
                const pke_noise *noise, int i);

// Algorithm 14.
void pke_encrypt(const mlkem_parameters *set, uint8_t *cipher_text, const poly *key,
                 const uint8_t message[MLKEM_SEED_BYTES], const pke_noise *noise);

// Algorithm 15. It reads only ŝ.
void pke_decrypt(const mlkem_parameters *set, uint8_t message[MLKEM_SEED_BYTES], const poly *key,
                 const uint8_t *cipher_text);

#endif
