#include "research/bliss/encoding.h"
#include "research/bliss/hash.h"
#include "research/bliss/keys.h"
#include "research/ring/sample.h"

// BLISS-IV accepts one try in 5.3, so a real key fails this often with a chance below 2^-300.
#define MAX_TRIES 1024

// One try's values. All are secret unless it is accepted.
typedef struct {
  _Alignas(32) int64_t samples[BLISS_N];
  bliss_poly z[2], v[2], u, commitment;
  bliss_values values;
  bliss_signature signature;
  uint64_t sign, draw[EXP_DRAW_WORDS];
} attempt;

// ζ·a1·y + addend modulo 2q, in the paper's terms, which is (q - 1)·a·y + addend. Adding q where
// a·y is odd would be quicker, but compilers make that a choice on a secret bit.
static void lift(const bliss_set *set, bliss_poly *u, bliss_values *scratch, const bliss_factor *a,
                 const bliss_poly *y, const bliss_poly *addend) {
  bliss_transform(set, scratch, y);
  bliss_product(set, u, scratch, a);
  const vec q = vec_splat32(BLISS_Q), twice_q = vec_splat32(2 * BLISS_Q);
  const vec_constant32 scale = vec_splat_constant(ntt_constant_of(BLISS_Q - 1, 2 * BLISS_Q));
  for (size_t i = 0; i < BLISS_N; i += VEC32_LANES) {
    const vec product = vec_add32(vec_load(u->at + i), q);
    const vec reduced = vec_reduce_once32(vec_mul_constant(product, scale, twice_q), twice_q);
    vec_store(u->at + i, vec_add_signed32(reduced, vec_load(addend->at + i), twice_q));
  }
}

// Rounds away the low d bits of numbers in [0, 2q), modulo p. `top` may be `u`.
static void take_top(const bliss_set *set, bliss_poly *top, const bliss_poly *u) {
  const uint32_t bits = set->dropped_bits;
  for (size_t i = 0; i < BLISS_N; i++) {
    top->at[i] = (u->at[i] + (1 << (bits - 1))) >> bits;
  }
  const vec p = vec_splat32(set->top_modulus);
  for (size_t i = 0; i < BLISS_N; i += VEC32_LANES) {
    vec_store(top->at + i, vec_reduce_once32(vec_load(top->at + i), p));
  }
}

// What a verifier, who lacks z2, must add to reach the commitment: Top(u) - Top(u - z2), centred.
static void make_hint(const bliss_set *set, attempt *t) {
  bliss_poly *hint = &t->signature.hint;
  const vec zero = vec_splat32(0), twice_q = vec_splat32(2 * BLISS_Q);
  for (size_t i = 0; i < BLISS_N; i += VEC32_LANES) {
    const vec negated = vec_sub32(zero, vec_load(t->z[1].at + i));
    vec_store(hint->at + i, vec_add_signed32(vec_load(t->u.at + i), negated, twice_q));
  }
  take_top(set, hint, hint);
  const vec p = vec_splat32(set->top_modulus), half = vec_splat32(set->top_modulus / 2);
  for (size_t i = 0; i < BLISS_N; i += VEC32_LANES) {
    const vec difference = vec_sub32(vec_load(t->commitment.at + i), vec_load(hint->at + i));
    vec_store(hint->at + i, vec_sub32(vec_add_signed32(half, difference, p), half));
  }
}

// All ones if (z1, 2^d·hint) is over either of the set's bounds. 512·B∞² is below 2^32, so a norm
// wraps only if an entry is too large anyway.
static uint32_t mask_if_long(const bliss_set *set, const bliss_signature *signature) {
  const int32_t max_entry = set->max_entry, scale = 1 << set->dropped_bits;
  int32_t headroom = 0;
  uint32_t z1_norm = 0, hint_norm = 0;
  for (size_t i = 0; i < BLISS_N; i++) {
    const int32_t z1 = signature->z1.at[i], z2 = signature->hint.at[i] * scale;
    headroom |= (max_entry - z1) | (max_entry + z1) | (max_entry - z2) | (max_entry + z2);
    z1_norm += (uint32_t)z1 * (uint32_t)z1;
    hint_norm += (uint32_t)z2 * (uint32_t)z2;
  }
  const int64_t spare = (int64_t)set->max_norm * set->max_norm - z1_norm - hint_norm;
  return mask_if_negative(headroom | (int32_t)(spare >> 32));
}

// Draws y, which it leaves in z, and the challenge that y commits to.
static void commit(const bliss_set *set, attempt *t, const bliss_signing_key *key,
                   const bliss_challenger *challenger, random_stream *stream) {
  for (size_t half = 0; half < 2; half++) {
    sample_gaussian(t->samples, BLISS_N, &set->tables->masks, stream);
    for (size_t i = 0; i < BLISS_N; i++) {
      t->z[half].at[i] = (int32_t)t->samples[i];
    }
  }
  lift(set, &t->u, &t->values, &key->a, &t->z[0], &t->z[1]);
  take_top(set, &t->commitment, &t->u);
  bliss_challenge(set, &t->signature.challenge, challenger, &t->commitment);
}

// Makes z = y ± s·c, and returns whether it may be published.
static bool respond(const bliss_set *set, attempt *t, const bliss_signing_key *key,
                    random_stream *stream) {
  stream_read(stream, &t->sign, 1);
  stream_read(stream, t->draw, EXP_DRAW_WORDS);
  const int32_t flip = (int32_t)secret_barrier(0u - (uint32_t)(t->sign & 1));
  int32_t slack = set->key_bound, overlap = 0;
  bliss_transform(set, &t->values, &t->signature.challenge);
  for (size_t half = 0; half < 2; half++) {
    bliss_poly *z = &t->z[half], *v = &t->v[half];
    bliss_product(set, v, &t->values, &key->s[half]);
    for (size_t i = 0; i < BLISS_N; i++) {
      z->at[i] += (v->at[i] ^ flip) - flip;
    }
    slack -= bliss_dot(v, v);
    overlap += bliss_dot(z, v);
  }
  t->signature.z1 = t->z[0];
  make_hint(set, t);

  // Only a key that keygen did not make can leave a negative slack.
  const uint32_t is_over = mask_if_negative(slack);
  uint32_t is_accepted =
      exp_accepts_over_cosh(&set->tables->weights, (uint32_t)slack & ~is_over, overlap, t->draw) &
      ~(is_over | mask_if_long(set, &t->signature));
  // Every key within the bound has the same chance.
  secret_declassify(&is_accepted, sizeof is_accepted);
  return is_accepted;
}

uint32_t bliss_sign(const bliss_set *set, uint8_t *signature, const uint8_t *message, size_t length,
                    const uint8_t *secret_key, const uint8_t coins[BLISS_SEED_BYTES]) {
  struct {
    bliss_signing_key key;
    sponge hash;
    random_stream stream;
    attempt t;
  } work;
  uint32_t tries = 0;
  bool is_done = false;
  if (bliss_read_secret_key(set, &work.key, secret_key)) {
    bliss_hash_start(&work.hash, set, "masks");
    bliss_hash_field(&work.hash, secret_key, BLISS_SPARSE_BYTES);
    bliss_hash_field(&work.hash, coins, BLISS_SEED_BYTES);
    bliss_hash_field(&work.hash, message, length);
    bliss_hash_to_stream(&work.stream, &work.hash);
    bliss_challenger challenger;
    bliss_challenger_init(&challenger, set, secret_key + BLISS_SPARSE_BYTES, message, length);
    for (; !is_done && tries < MAX_TRIES; tries++) {
      commit(set, &work.t, &work.key, &challenger, &work.stream);
      if (respond(set, &work.t, &work.key, &work.stream)) {
        // It is a valid signature, even in the rare case that it is too long to send.
        secret_declassify(&work.t.signature, sizeof work.t.signature);
        is_done = bliss_encode(set, signature, &work.t.signature);
      }
    }
  }
  secret_wipe(&work, sizeof work);
  return is_done ? tries : 0;
}

bool bliss_verify(const bliss_set *set, const uint8_t *signature, const uint8_t *message,
                  size_t length, const uint8_t *public_key) {
  bliss_factor a;
  bliss_signature given;
  if (!bliss_read_public_key(&a, public_key) || !bliss_decode(set, &given, signature) ||
      mask_if_long(set, &given)) {
    return false;
  }
  bliss_poly scratch, commitment;
  bliss_values values;
  for (size_t i = 0; i < BLISS_N; i++) {
    scratch.at[i] = BLISS_Q * given.challenge.at[i];
  }
  lift(set, &commitment, &values, &a, &given.z1, &scratch);
  take_top(set, &commitment, &commitment);
  const vec p = vec_splat32(set->top_modulus);
  for (size_t i = 0; i < BLISS_N; i += VEC32_LANES) {
    const vec top = vec_load(commitment.at + i);
    vec_store(commitment.at + i, vec_add_signed32(top, vec_load(given.hint.at + i), p));
  }
  bliss_challenger challenger;
  bliss_challenger_init(&challenger, set, public_key, message, length);
  bliss_challenge(set, &scratch, &challenger, &commitment);
  return memcmp(scratch.at, given.challenge.at, sizeof scratch.at) == 0;
}
