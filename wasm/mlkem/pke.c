#include "mlkem/pke.h"

#include "common/secret.h"

_Static_assert(POLY_INVERSE_NTT_BOUND + MLKEM_Q + MLKEM_ETA2 <= INT16_MAX &&
                   POLY_NTT_BOUND + MLKEM_Q <= INT16_MAX,
               "the sums below need no reduction");

typedef struct {
  poly sum;
  poly term;
  poly_factor factors[MLKEM_MAX_K];
} workspace;

static void wipe_workspace(workspace *work, int k) {
  secret_wipe(work, offsetof(workspace, factors) + k * sizeof(poly_factor));
}

static void encode(uint8_t *bytes, poly *p, int bits) {
  poly_compress(p, bits);
  poly_pack(bytes, p, bits);
}

static void decode(poly *p, const uint8_t *bytes, int bits) {
  poly_unpack(p, bytes, bits);
  poly_decompress(p, bits);
}

OUT_OF_LINE void pke_make_s(const mlkem_parameters *set, poly *key, poly_factor *s,
                            const pke_noise *noise) {
  for (int i = 0; i < set->k; i++) {
    poly *p = key + PKE_S(set->k) + i;
    poly_sample_noise(p, noise->bytes[i], set->eta1);
    poly_ntt_of_noise(p);
    poly_reduce(p);
    poly_make_factor(&s[i], p, POLY_PRODUCT_STAYS);
  }
}

OUT_OF_LINE void pke_make_t(const mlkem_parameters *set, poly *key, const poly_factor *s,
                            const pke_noise *noise, int i) {
  const int k = set->k;
  poly *t = key + PKE_T(k) + i, e;
  poly_inner_product(t, key + i, k, s, k);
  poly_sample_noise(&e, noise->bytes[k + i], set->eta1);
  poly_ntt_of_noise(&e);
  poly_add(t, &e);
  poly_reduce(t);
  secret_wipe(&e, sizeof e);
}

void pke_keygen(const mlkem_parameters *set, poly *key, const pke_noise *noise) {
  poly_factor s[MLKEM_MAX_K];
  pke_make_s(set, key, s, noise);
  for (int i = 0; i < set->k; i++) {
    pke_make_t(set, key, s, noise, i);
  }
  secret_wipe(s, sizeof s);
}

OUT_OF_LINE void pke_encrypt(const mlkem_parameters *set, uint8_t *cipher_text, const poly *key,
                             const uint8_t message[MLKEM_SEED_BYTES], const pke_noise *noise) {
  const int k = set->k;
  workspace work;

  for (int i = 0; i < k; i++) {
    poly_sample_noise(&work.term, noise->bytes[i], set->eta1);
    poly_ntt_of_noise(&work.term);
    poly_make_factor(&work.factors[i], &work.term, POLY_PRODUCT_INVERTED);
  }
  // The matrix's rows give u, and t̂, which follows them, gives v.
  for (int row = 0; row <= k; row++) {
    poly_inner_product(&work.sum, key + row * k, 1, work.factors, k);
    poly_inverse_ntt(&work.sum);
    poly_sample_noise(&work.term, noise->bytes[k + row], MLKEM_ETA2);
    poly_add(&work.sum, &work.term);
    if (row < k) {
      poly_compress(&work.sum, set->du);
      poly_pack_loosely(cipher_text + row * POLY_BYTES(set->du), &work.sum, set->du);
    }
  }
  decode(&work.term, message, 1);
  poly_add(&work.sum, &work.term);
  encode(cipher_text + k * POLY_BYTES(set->du), &work.sum, set->dv);
  wipe_workspace(&work, k);
}

OUT_OF_LINE void pke_decrypt(const mlkem_parameters *set, uint8_t message[MLKEM_SEED_BYTES],
                             const poly *key, const uint8_t *cipher_text) {
  const int k = set->k;
  workspace work;

  for (int i = 0; i < k; i++) {
    decode(&work.term, cipher_text + i * POLY_BYTES(set->du), set->du);
    poly_ntt(&work.term);
    poly_make_factor(&work.factors[i], &work.term, POLY_PRODUCT_INVERTED);
  }
  poly_inner_product(&work.term, key + PKE_S(k), 1, work.factors, k);
  poly_inverse_ntt(&work.term);
  decode(&work.sum, cipher_text + k * POLY_BYTES(set->du), set->dv);
  poly_subtract(&work.sum, &work.term);
  encode(message, &work.sum, 1);
  // The factors come from the cipher text alone.
  wipe_workspace(&work, 0);
}
