// FIPS 204, Algorithm 8. All of its inputs are public.
#include "common/secret.h"
#include "mldsa/layout.h"

// HintBitUnpack's checks (Algorithm 21), which leave one encoding for each set of hints.
static bool are_canonical(const mldsa_set *set, const uint8_t *positions) {
  const uint8_t *ends = positions + set->omega;
  int at = 0;
  for (int row = 0; row < set->k; row++) {
    if (ends[row] < at || ends[row] > set->omega) {
      return false;
    }
    for (int previous = -1; at < ends[row]; previous = positions[at++]) {
      if (positions[at] <= previous) {
        return false;
      }
    }
  }
  ROLLED for (; at < set->omega; at++) {
    if (positions[at] != 0) {
      return false;
    }
  }
  return true;
}

// UseHint (Algorithm 40), where there is a hint.
static int32_t use_hint(int32_t high, int32_t low, int32_t parts) {
  if (low > 0) {
    return high == parts - 1 ? 0 : high + 1;
  }
  return high == 0 ? parts - 1 : high - 1;
}

bool mldsa_verify(const mldsa_set *set, const uint8_t *claimed,
                  const uint8_t mu[MLDSA_DIGEST_BYTES], const mldsa_key *key) {
  const int l = set->l;
  const uint8_t *packed_z = claimed + set->commitment_bytes;
  const uint8_t *positions = packed_z + l * DSA_POLY_BYTES(set->z_bits);
  if (!are_canonical(set, positions)) {
    return false;
  }

  // A row of the key ends with -t1·2^d, so its product with z ‖ c is A·z - c·t1·2^d.
  dsa_poly z_and_c[MLDSA_MAX_L + 1];
  for (int i = 0; i < l; i++) {
    dsa_unpack(&z_and_c[i], packed_z + i * DSA_POLY_BYTES(set->z_bits), set->z_bits, set->gamma1);
    if (dsa_reaches(&z_and_c[i], set->gamma1 - set->tau * set->eta)) {
      return false;
    }
    dsa_ntt(&z_and_c[i], &z_and_c[i]);
  }
  hash_queue queue;
  hash_queue_init(&queue);
  dsa_sample_challenge(&z_and_c[l], &queue, claimed, (uint32_t)set->commitment_bytes,
                       (uint32_t)set->tau);
  dsa_ntt(&z_and_c[l], &z_and_c[l]);

  commitment_input input;
  memcpy(input.mu, mu, MLDSA_DIGEST_BYTES);
  for (int row = 0, at = 0; row < set->k; row++) {
    dsa_poly high, low;
    dsa_inner_product(&low, &key->polys[row * (l + 1)], z_and_c, l + 1);
    dsa_decompose(&high, &low, &low, set->parts);
    for (; at < positions[set->omega + row]; at++) {
      int32_t *hinted = &high.coefficients[positions[at]];
      *hinted = use_hint(*hinted, low.coefficients[positions[at]], set->parts);
    }
    dsa_pack(input.w1 + row * DSA_POLY_BYTES(set->w1_bits), &high, set->w1_bits, 0);
  }

  uint8_t commitment[MAX_COMMITMENT_BYTES];
  shake256(commitment, (size_t)set->commitment_bytes, (const uint8_t *)&input,
           commitment_input_bytes(set));
  return !secret_mask_if_different(commitment, claimed, (size_t)set->commitment_bytes);
}
