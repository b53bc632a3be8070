// FIPS 204, Algorithm 7. An attempt's commitment and challenge are a chain of hashes that fills one
// lane, so the other lanes meanwhile draw the mask of the next attempt.
#include "common/secret.h"
#include "mldsa/layout.h"

// Appendix C allows a limit of this size: an honest key needs more with a chance below 2^-256.
#define MAX_ATTEMPTS 1000
_Static_assert(MLDSA_MAX_L *(MAX_ATTEMPTS + 1) < 1 << 16, "a mask's number has two bytes");

typedef uint8_t packed_mask[MLDSA_MAX_L][DSA_POLY_BYTES(MAX_Z_BITS)];

typedef struct {
  const mldsa_set *set;
  const mldsa_key *key;
  hash_queue queue;
  uint8_t mask_seed[MLDSA_DIGEST_BYTES];
  packed_mask masks[2]; // of this attempt and the next, in turn
  commitment_input input;
  uint8_t commitment[MAX_COMMITMENT_BYTES];
  dsa_poly c, high, low;
  dsa_poly products[2];
  dsa_poly z[MLDSA_MAX_L]; // first the mask y, in the NTT domain
  dsa_poly w[MLDSA_MAX_K]; // then w - c·s2, and at last the hints
} signer;

// ExpandMask (Algorithm 34), short of unpacking.
OUT_OF_LINE static void queue_mask(signer *s, int attempt) {
  const mldsa_set *set = s->set;
  for (int i = 0; i < set->l; i++) {
    hash_queue_add(&s->queue, numbered_job(SHAKE256_RATE, s->masks[attempt & 1][i],
                                           DSA_POLY_BYTES(set->z_bits), s->mask_seed,
                                           MLDSA_DIGEST_BYTES, (uint32_t)(attempt * set->l + i)));
  }
}

// Computes w = A·y, the commitment to its high bits, and the challenge in the NTT domain.
static void commit(signer *s, int attempt) {
  const mldsa_set *set = s->set;
  for (int i = 0; i < set->l; i++) {
    dsa_unpack(&s->z[i], s->masks[attempt & 1][i], set->z_bits, set->gamma1);
    dsa_ntt(&s->z[i], &s->z[i]);
  }
  for (int row = 0; row < set->k; row++) {
    dsa_inner_product(&s->w[row], &s->key->polys[row * (set->l + 1)], s->z, set->l);
    dsa_decompose(&s->high, &s->low, &s->w[row], set->parts);
    dsa_pack(s->input.w1 + row * DSA_POLY_BYTES(set->w1_bits), &s->high, set->w1_bits, 0);
  }
  hash_queue_run(&s->queue, hash_job_of(SHAKE256_RATE, SHAKE_SUFFIX, s->commitment,
                                        (uint32_t)set->commitment_bytes, (const uint8_t *)&s->input,
                                        commitment_input_bytes(set)));
  dsa_sample_challenge(&s->c, &s->queue, s->commitment, (uint32_t)set->commitment_bytes,
                       (uint32_t)set->tau);
  dsa_ntt(&s->c, &s->c);
}

// c times polynomial i of a vector that is held in pairs. Call it for each i in order.
OUT_OF_LINE static const dsa_poly *times_challenge(signer *s, const dsa_poly *pairs, int i) {
  if (i % 2 == 0) {
    dsa_inner_product(&s->low, &pairs[i / 2], &s->c, 1);
    dsa_split_pair(s->products, &s->low);
  }
  return &s->products[i % 2];
}

// Computes w - c·s2 and z = y + c·s1, and says whether they hide the key. The first is the likelier
// to fail.
static bool respond(signer *s, int attempt) {
  const mldsa_set *set = s->set;
  const dsa_poly *s2 = s->key->polys + MLDSA_PUBLIC_POLYS(set->k, set->l), *s1 = s2 + set->k / 2;
  const int32_t beta = set->tau * set->eta;
  for (int row = 0; row < set->k; row++) {
    dsa_add_multiple(&s->w[row], &s->w[row], -1, times_challenge(s, s2, row));
    dsa_decompose(&s->high, &s->low, &s->w[row], set->parts);
    if (dsa_reaches(&s->low, set->gamma2 - beta)) {
      return false;
    }
  }
  for (int i = 0; i < set->l; i++) {
    dsa_unpack(&s->z[i], s->masks[attempt & 1][i], set->z_bits, set->gamma1);
    dsa_add_multiple(&s->z[i], &s->z[i], 1, times_challenge(s, s1, i));
    if (dsa_reaches(&s->z[i], set->gamma1 - beta)) {
      return false;
    }
  }
  return true;
}

// MakeHint (Algorithm 39): a hint is not zero where adding c·t0 changes the high bits. Those of
// w - c·s2 are w1, since its low bits were in range. Says whether the hints fit a signature.
static bool make_hints(signer *s) {
  const mldsa_set *set = s->set;
  uint32_t count = 0;
  for (int row = 0; row < set->k; row++) {
    dsa_poly *hints = &s->w[row];
    dsa_inner_product(&s->low, &s->key->polys[row * (set->l + 1) + set->l], &s->c, 1);
    if (dsa_reaches(&s->low, set->gamma2)) {
      return false;
    }
    dsa_add_multiple(hints, hints, 1, &s->low);
    dsa_decompose(hints, &s->low, hints, set->parts);
    dsa_unpack(&s->high, s->input.w1 + row * DSA_POLY_BYTES(set->w1_bits), set->w1_bits, 0);
    dsa_add_multiple(hints, hints, -1, &s->high);
    count += dsa_count_nonzero(hints);
  }
  // The hints follow from z, c and t, and the scheme's security takes all of t as public.
  uint32_t too_many = ((uint32_t)set->omega - count) >> 31;
  secret_declassify(&too_many, sizeof too_many);
  return !too_many;
}

// SigEncode and HintBitPack (Algorithms 26 and 20).
static void encode(uint8_t *output, const signer *s) {
  const mldsa_set *set = s->set;
  memcpy(output, s->commitment, (size_t)set->commitment_bytes);
  output += set->commitment_bytes;
  for (int i = 0; i < set->l; i++, output += DSA_POLY_BYTES(set->z_bits)) {
    dsa_pack(output, &s->z[i], set->z_bits, set->gamma1);
  }
  memset(output, 0, (size_t)set->omega);
  secret_declassify(s->w, (size_t)set->k * sizeof(dsa_poly)); // part of the signature
  uint8_t *next = output;
  for (int row = 0; row < set->k; row++) {
    next = dsa_list_nonzero(next, &s->w[row]);
    output[set->omega + row] = (uint8_t)(next - output);
  }
}

bool mldsa_sign(const mldsa_set *set, uint8_t *output, const uint8_t mu[MLDSA_DIGEST_BYTES],
                const mldsa_key *key, const uint8_t coins[MLDSA_SEED_BYTES]) {
  signer s;
  s.set = set;
  s.key = key;
  memcpy(s.input.mu, mu, MLDSA_DIGEST_BYTES);

  uint8_t seeds[2 * MLDSA_SEED_BYTES + MLDSA_DIGEST_BYTES];
  memcpy(seeds, key->signing_seed, MLDSA_SEED_BYTES);
  memcpy(seeds + MLDSA_SEED_BYTES, coins, MLDSA_SEED_BYTES);
  memcpy(seeds + 2 * MLDSA_SEED_BYTES, mu, MLDSA_DIGEST_BYTES);
  shake256(s.mask_seed, sizeof s.mask_seed, seeds, sizeof seeds);
  secret_wipe(seeds, sizeof seeds);

  hash_queue_init(&s.queue);
  queue_mask(&s, 0);
  bool found = false;
  for (int attempt = 0; attempt < MAX_ATTEMPTS && !found; attempt++) {
    queue_mask(&s, attempt + 1);
    // Masks take equally long, so they end in the order in which they were added.
    hash_queue_leave(&s.queue, (uint32_t)set->l);
    commit(&s, attempt);
    found = respond(&s, attempt) && make_hints(&s);
  }
  if (found) {
    encode(output, &s);
  } else {
    memset(output, 0, set->lengths.signature);
  }
  secret_wipe(&s, sizeof s);
  return found;
}
