// Making keys, and preparing them for signing and verifying.
#include "common/secret.h"
#include "mldsa/layout.h"

#define SEED MLDSA_SEED_BYTES
#define DIGEST MLDSA_DIGEST_BYTES

// What a key pair follows from.
typedef struct {
  dsa_poly matrix[MLDSA_MAX_K * MLDSA_MAX_L];
  dsa_poly secrets[MLDSA_MAX_L + MLDSA_MAX_K]; // s1, then s2
} key_material;

// ExpandA (Algorithm 32), with the rows `stride` polynomials apart.
OUT_OF_LINE static void queue_matrix(const mldsa_set *set, hash_queue *queue, dsa_poly *matrix,
                                     int stride, const uint8_t *rho) {
  for (int row = 0; row < set->k; row++) {
    ROLLED for (int column = 0; column < set->l; column++) {
      hash_job entry = numbered_job(SHAKE128_RATE, &matrix[row * stride + column], MLDSA_N, rho,
                                    SEED, (uint32_t)(row << 8 | column));
      entry.reader = dsa_sample_uniform;
      hash_queue_add(queue, entry);
    }
  }
}

static size_t t0_offset(const mldsa_set *set) {
  return SECRET_KEY_VECTORS + (size_t)(set->l + set->k) * DSA_POLY_BYTES(set->eta_bits);
}

// Reads s1 and s2, and says whether they are in range, which every honest key is.
OUT_OF_LINE static bool unpack_secrets(const mldsa_set *set, dsa_poly *secrets,
                                       const uint8_t *secret_key) {
  secret_declassify(secret_key, SEED); // ρ is part of the public key
  bool in_range = true;
  for (int i = 0; i < set->l + set->k; i++) {
    dsa_unpack(&secrets[i], secret_key + SECRET_KEY_VECTORS + i * DSA_POLY_BYTES(set->eta_bits),
               set->eta_bits, set->eta);
    in_range &= !dsa_reaches(&secrets[i], set->eta + 1);
  }
  return in_range;
}

// Computes t = A·s1 + s2, and from it the public key, tr and the packed t0. Wipes the secrets.
OUT_OF_LINE static void derive_public_key(const mldsa_set *set, uint8_t *public_key, uint8_t *tr,
                                          uint8_t *t0, key_material *material, const uint8_t *rho) {
  dsa_poly *s1 = material->secrets, *s2 = s1 + set->l;
  dsa_poly high, low;
  for (int i = 0; i < set->l; i++) {
    dsa_ntt(&s1[i], &s1[i]);
  }
  for (int row = 0; row < set->k; row++) {
    dsa_inner_product(&low, &material->matrix[row * set->l], s1, set->l);
    dsa_add_multiple(&low, &low, 1, &s2[row]);
    dsa_power2round(&high, &low, &low);
    dsa_pack(public_key + PUBLIC_KEY_BYTES(row), &high, T1_BITS, 0);
    dsa_pack(t0 + row * DSA_POLY_BYTES(MLDSA_D), &low, MLDSA_D, T0_TOP);
  }
  memcpy(public_key, rho, SEED);
  shake256(tr, DIGEST, public_key, set->lengths.public_key);
  secret_wipe(&low, sizeof low);
  secret_wipe(material->secrets, (size_t)(set->l + set->k) * sizeof(dsa_poly));
}

void mldsa_keygen(const mldsa_set *set, uint8_t *public_key, uint8_t *secret_key,
                  const uint8_t seed[SEED]) {
  struct {
    uint8_t rho[SEED], secret_seed[DIGEST], signing_seed[SEED];
  } seeds;
  key_material material;
  hash_queue queue;

  hash_queue_init(&queue);
  hash_queue_run(&queue, numbered_job(SHAKE256_RATE, &seeds, sizeof seeds, seed, SEED,
                                      (uint32_t)(set->l << 8 | set->k)));
  secret_declassify(seeds.rho, SEED); // part of the public key
  queue_matrix(set, &queue, material.matrix, set->l, seeds.rho);
  // ExpandS (Algorithm 33).
  for (int i = 0; i < set->l + set->k; i++) {
    hash_job job = numbered_job(SHAKE256_RATE, &material.secrets[i], MLDSA_N, seeds.secret_seed,
                                DIGEST, (uint32_t)i);
    job.reader = set->eta == 2 ? dsa_sample_within_2 : dsa_sample_within_4;
    hash_queue_add(&queue, job);
  }
  hash_queue_finish(&queue);

  memcpy(secret_key, seeds.rho, SEED);
  memcpy(secret_key + SECRET_KEY_K, seeds.signing_seed, SEED);
  for (int i = 0; i < set->l + set->k; i++) {
    dsa_pack(secret_key + SECRET_KEY_VECTORS + i * DSA_POLY_BYTES(set->eta_bits),
             &material.secrets[i], set->eta_bits, set->eta);
  }
  derive_public_key(set, public_key, secret_key + SECRET_KEY_TR, secret_key + t0_offset(set),
                    &material, seeds.rho);
  secret_wipe(&seeds, sizeof seeds);
}

bool mldsa_public_key(const mldsa_set *set, uint8_t *public_key, const uint8_t *secret_key) {
  const size_t t0_bytes = (size_t)set->k * DSA_POLY_BYTES(MLDSA_D);
  uint8_t tr[DIGEST], t0[MLDSA_MAX_K * DSA_POLY_BYTES(MLDSA_D)];
  key_material material;
  hash_queue queue;

  const bool in_range = unpack_secrets(set, material.secrets, secret_key);
  hash_queue_init(&queue);
  queue_matrix(set, &queue, material.matrix, set->l, secret_key);
  hash_queue_finish(&queue);
  derive_public_key(set, public_key, tr, t0, &material, secret_key);
  uint32_t differs = secret_mask_if_different(tr, secret_key + SECRET_KEY_TR, DIGEST) |
                     secret_mask_if_different(t0, secret_key + t0_offset(set), t0_bytes);
  secret_declassify(&differs, sizeof differs); // zero for every honest key
  secret_wipe(t0, t0_bytes);
  if (differs || !in_range) {
    secret_wipe(public_key, set->lengths.public_key);
    return false;
  }
  return true;
}

void mldsa_prepare_public(const mldsa_set *set, mldsa_key *key, const uint8_t *public_key) {
  const int stride = set->l + 1;
  hash_queue queue;
  hash_queue_init(&queue);
  hash_queue_add(&queue, hash_job_of(SHAKE256_RATE, SHAKE_SUFFIX, key->tr, DIGEST, public_key,
                                     set->lengths.public_key));
  queue_matrix(set, &queue, key->polys, stride, public_key);
  hash_queue_finish(&queue);

  memset(key->signing_seed, 0, SEED);
  for (int row = 0; row < set->k; row++) {
    dsa_poly *t1 = &key->polys[row * stride + set->l];
    dsa_unpack(t1, public_key + PUBLIC_KEY_BYTES(row), T1_BITS, 0);
    dsa_add_multiple(t1, t1, -(1 << MLDSA_D) - 1, t1); // -t1·2^d
    dsa_ntt(t1, t1);
  }
}

// Returns where the pairs end. A last polynomial that has no partner is paired with itself.
OUT_OF_LINE static dsa_poly *transform_pairs(dsa_poly *pair, const dsa_poly *vector, int count) {
  for (int i = 0; i < count; i += 2, pair++) {
    dsa_add_multiple(pair, &vector[i], DSA_PAIR_WEIGHT, &vector[i + 1 < count ? i + 1 : i]);
    dsa_ntt(pair, pair);
  }
  return pair;
}

bool mldsa_prepare_secret(const mldsa_set *set, mldsa_key *key, const uint8_t *secret_key) {
  const int stride = set->l + 1;
  dsa_poly secrets[MLDSA_MAX_L + MLDSA_MAX_K];
  const bool in_range = unpack_secrets(set, secrets, secret_key);
  dsa_poly *pair = key->polys + set->k * stride;
  pair = transform_pairs(pair, secrets + set->l, set->k);
  transform_pairs(pair, secrets, set->l);
  secret_wipe(secrets, (size_t)(set->l + set->k) * sizeof(dsa_poly));
  if (!in_range) {
    secret_wipe(key, set->prepared_secret_bytes);
    return false;
  }

  for (int row = 0; row < set->k; row++) {
    dsa_poly *t0 = &key->polys[row * stride + set->l];
    dsa_unpack(t0, secret_key + t0_offset(set) + row * DSA_POLY_BYTES(MLDSA_D), MLDSA_D, T0_TOP);
    dsa_ntt(t0, t0);
  }
  memcpy(key->tr, secret_key + SECRET_KEY_TR, DIGEST);
  memcpy(key->signing_seed, secret_key + SECRET_KEY_K, SEED);

  hash_queue queue;
  hash_queue_init(&queue);
  queue_matrix(set, &queue, key->polys, stride, secret_key);
  hash_queue_finish(&queue);
  return true;
}
