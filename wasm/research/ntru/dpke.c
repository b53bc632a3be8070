#include "research/ntru/dpke.h"

#include "common/secret.h"

typedef struct {
  POW2_ALIGNED int16_t at[POW2_SCRATCH(POW2_MAX_PADDED)];
} product_scratch;

static void multiply(const ntru_parameters *set, ntru_poly *product, const ntru_poly *a,
                     const ntru_poly *b, product_scratch *scratch) {
  pow2_multiply(&set->ring, product->at, a->at, b->at, scratch->at);
}

// An inverse in S/q, not canonical. Each of Newton's steps, b ← b·(2 - p·b), doubles the number of
// right bits.
static void invert_mod_q(const ntru_parameters *set, ntru_poly *inverse, const ntru_poly *p,
                         ntru_poly *spare, product_scratch *scratch) {
  ntru_invert_mod_2(set, inverse, p);
  for (int bits = 1; bits < set->q_bits; bits *= 2) {
    multiply(set, spare, p, inverse, scratch);
    spare->at[0] = (int16_t)(spare->at[0] - 2);
    multiply(set, spare, spare, inverse, scratch);
    *inverse = (ntru_poly){0};
    ntru_add_multiple(set, inverse, -1, spare);
  }
}

// One inversion serves both keys: with G = 3g and V = 1/(G·f), h is V·G² and 1/h is V·f².
OUT_OF_LINE void ntru_dpke_keygen(const ntru_parameters *set, uint8_t *public_key,
                                  uint8_t *secret_key, const uint8_t *bits) {
  const int ternary_bytes = NTRU_TERNARY_BYTES(set->ring.n);
  struct {
    ntru_poly f, g, v, product, spare;
  } p = {0};
  product_scratch scratch;

  ntru_sample_key(set, &p.f, &p.g, bits);
  ntru_invert_mod_3(set, &p.v, &p.f);
  ntru_pack_s3(set, secret_key, &p.f);
  ntru_pack_s3(set, secret_key + ternary_bytes, &p.v);

  ntru_add_multiple(set, &p.g, 2, &p.g);
  multiply(set, &p.product, &p.g, &p.f, &scratch);
  invert_mod_q(set, &p.v, &p.product, &p.spare, &scratch);

  multiply(set, &p.product, &p.v, &p.f, &scratch);
  multiply(set, &p.product, &p.product, &p.f, &scratch);
  ntru_reduce_mod_phi(set, &p.product);
  ntru_pack_mod_q(set, secret_key + 2 * ternary_bytes, &p.product);

  // G is a multiple of x - 1, so h does not depend on which multiple of Φ is in V.
  multiply(set, &p.product, &p.v, &p.g, &scratch);
  multiply(set, &p.product, &p.product, &p.g, &scratch);
  ntru_pack_mod_q(set, public_key, &p.product);
  secret_wipe(&p, sizeof p);
  secret_wipe(&scratch, sizeof scratch);
}

static void pack_plain_text(const ntru_parameters *set, uint8_t *plain_text, const ntru_poly *r,
                            const ntru_poly *m) {
  ntru_pack_s3(set, plain_text, r);
  ntru_pack_s3(set, plain_text + NTRU_TERNARY_BYTES(set->ring.n), m);
}

OUT_OF_LINE void ntru_dpke_encrypt(const ntru_parameters *set, uint8_t *cipher_text,
                                   uint8_t *plain_text, const uint8_t *public_key,
                                   const uint8_t *bits) {
  struct {
    ntru_poly r, m, c, spare[2];
  } p = {0};
  product_scratch scratch;

  ntru_sample_plain_text(set, &p.r, &p.m, bits);
  pack_plain_text(set, plain_text, &p.r, &p.m);
  ntru_unpack_rq0(set, &p.c, public_key);
  multiply(set, &p.c, &p.c, &p.r, &scratch);
  ntru_add_lift(set, &p.c, 1, &p.m, p.spare);
  ntru_pack_mod_q(set, cipher_text, &p.c);
  secret_wipe(&p, sizeof p);
  secret_wipe(&scratch, sizeof scratch);
}

// Each of the three faults is zero for a valid cipher text, and not zero for an invalid one.

static uint32_t padding_fault(const ntru_parameters *set, const uint8_t *cipher_text) {
  const int bits = (set->ring.n - 1) * set->q_bits;
  return bits & 7 ? cipher_text[bits >> 3] >> (bits & 7) : 0;
}

// In HPS, m has the set's weight, with as many 1s as -1s.
static uint32_t weight_fault(const ntru_parameters *set, const ntru_poly *m) {
  if (set->weight == 0) {
    return 0;
  }
  uint16_t weight = 0;
  for (int i = 0; i < set->ring.n; i++) {
    weight = (uint16_t)(weight + (m->at[i] & 1));
  }
  return (uint32_t)(weight ^ set->weight) | (uint16_t)ntru_sum(set, m);
}

// The centred r is ternary: r + 1 and 1 - r are both not negative.
static uint32_t range_fault(const ntru_parameters *set, const ntru_poly *r) {
  uint16_t signs = 0;
  for (int i = 0; i < set->ring.n; i++) {
    signs |= (uint16_t)(r->at[i] + 1) | (uint16_t)(1 - r->at[i]);
  }
  return signs >> 15;
}

// These checks on r and m stand in for encrypting again.
OUT_OF_LINE uint32_t ntru_dpke_decrypt(const ntru_parameters *set, uint8_t *plain_text,
                                       const uint8_t *cipher_text, const uint8_t *secret_key) {
  const int ternary_bytes = NTRU_TERNARY_BYTES(set->ring.n);
  struct {
    ntru_poly r, m, key[2];
  } p = {0};
  product_scratch scratch;

  // r starts as c. Then c·f = 3g·r + Lift(m)·f holds over the integers, and is m·f in S/3.
  ntru_unpack_rq0(set, &p.r, cipher_text);
  ntru_unpack_s3(set, p.key, secret_key);
  multiply(set, &p.m, &p.r, p.key, &scratch);
  ntru_centre(set, &p.m);
  ntru_reduce_to_s3(set, &p.m);
  ntru_unpack_s3(set, p.key, secret_key + ternary_bytes);
  multiply(set, &p.m, &p.m, p.key, &scratch);
  ntru_reduce_to_s3(set, &p.m);

  ntru_add_lift(set, &p.r, -1, &p.m, p.key);
  ntru_unpack_sq(set, p.key, secret_key + 2 * ternary_bytes);
  multiply(set, &p.r, &p.r, p.key, &scratch);
  ntru_reduce_mod_phi(set, &p.r);
  ntru_centre(set, &p.r);

  pack_plain_text(set, plain_text, &p.r, &p.m);
  const uint32_t invalid = secret_mask_if_nonzero(padding_fault(set, cipher_text) |
                                                  weight_fault(set, &p.m) | range_fault(set, &p.r));
  secret_wipe(&p, sizeof p);
  secret_wipe(&scratch, sizeof scratch);
  return invalid;
}
