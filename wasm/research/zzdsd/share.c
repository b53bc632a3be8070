#include "research/zzdsd/share.h"

#include "common/secret.h"
#include "research/ring/residues.h"
#include "research/ring/sample.h"

OUT_OF_LINE void share_expand_key(const zzdsd_set *set, ring_integers *s, ring_integers *e,
                                  const uint8_t *secret_key) {
  random_stream stream;
  stream_init(&stream, secret_key, zzdsd_label(set, ZZDSD_FOR_SECRET));
  sample_gaussian(s->at, set->ring.n, &set->secret, &stream);
  if (e) {
    sample_gaussian(e->at, set->ring.n, &set->secret, &stream);
  }
  secret_wipe(&stream, sizeof stream);
}

OUT_OF_LINE void share_pack_sample(const zzdsd_set *set, uint8_t *packed,
                                   const ring_integers *secret, const ring_integers *noise) {
  const ring *r = &set->ring;
  struct {
    ring_element sample;
    union {
      ring_factor factor;
      ring_element noise;
    };
  } work;
  ring_factor_from(r, &work.factor, secret);
  ring_multiply(r, &work.sample, &set->a, &work.factor);
  ring_element_from(r, &work.noise, noise);
  ring_add(r, &work.sample, &work.sample, &work.noise);
  ring_add(r, &work.sample, &work.sample, &work.noise);
  ring_pack(r, packed, &work.sample);
  secret_wipe(&work, sizeof work);
}

typedef struct {
  uint8_t transcript[ZZDSD_HASH_BYTES];
  ring_integers integers;
  random_stream stream;
} challenge_source;

// H1. It runs in constant time, because the challenge of a rejected share is secret.
OUT_OF_LINE static void derive_challenge(const zzdsd_set *set, ring_factor *challenge,
                                         challenge_source *source, const uint8_t *transcript,
                                         zzdsd_purpose purpose, const uint8_t *packed) {
  zzdsd_hash(set, source->transcript, purpose, transcript, packed, zzdsd_polynomial_bytes(set));
  stream_init(&source->stream, source->transcript, zzdsd_label(set, purpose));
  sample_gaussian(source->integers.at, set->ring.n, &set->challenge, &source->stream);
  ring_factor_from(&set->ring, challenge, &source->integers);
}

// Shows nothing but its verdict. It overwrites the integers.
static bool has_inverse(const zzdsd_set *set, const ring_factor *challenge,
                        ring_integers *integers) {
  uint32_t verdict = 1;
  if (set->ring.is_split) {
    for (size_t i = 0, n = set->ring.n; i < n; i++) {
      verdict &= (0u - challenge->residues[i]) >> 31;
    }
  } else {
    verdict = is_invertible(&set->wide_q, integers);
  }
  // A hash decides it, with the same chance for every key.
  secret_declassify(&verdict, sizeof verdict);
  return verdict;
}

// Adds v = key·c to the mask, which makes it z, and returns 2⟨z,v⟩ - ‖v‖². The key is given by its
// plain transform. Entries of v are below 2^22, so the first prime alone gives them exactly, and
// with a mask below 2^23 the sum stays below 2^58.
OUT_OF_LINE static int64_t add_shift(const ring *r, ring_integers *mask, const uint32_t *key,
                                     const ring_factor *challenge) {
  _Alignas(32) uint32_t residues[RING_MAX_N];
  const ntt_prime *prime = &r->primes[0];
  ntt_multiply(prime, residues, key, challenge->residues);
  ntt_inverse(prime, residues);
  const vec64 p = vec64_splat(prime->p), half = vec64_splat(prime->p / 2);
  vec64 sums = vec64_splat(0);
  for (size_t i = 0, n = r->n; i < n; i += VEC64_LANES) {
    const vec64 residue = vec64_load_widened(residues + i), before = vec64_load(mask->at + i);
    const vec64 v = residue - (p & vec64_below(half, residue)), z = before + v;
    vec64_store(mask->at + i, z);
    sums += v * (z + before);
  }
  uint64_t lanes[VEC64_LANES], sum = 0;
  vec64_store(lanes, sums);
  for (size_t lane = 0; lane < VEC64_LANES; lane++) {
    sum += lanes[lane];
  }
  secret_wipe(residues, r->n * sizeof *residues);
  return (int64_t)sum;
}

// H1 must give invertible challenges. Instead of hashing again, a sender draws another share, so
// that a receiver has one case only, and a rejected share needs no test.
OUT_OF_LINE uint32_t share_make(const zzdsd_set *set, uint8_t *packed, ring_integers *secret,
                                uint8_t transcript[ZZDSD_HASH_BYTES], zzdsd_purpose purpose,
                                const zzdsd_party *party, random_stream *noise) {
  const ring *r = &set->ring;
  struct {
    ring_factor s, e, challenge;
    ring_integers f;
    challenge_source source;
    uint64_t draw[EXP_DRAW_WORDS];
  } work;
  share_expand_key(set, secret, &work.f, party->secret_key);
  residues_transform(r, work.s.residues, secret, RESIDUES_PLAIN);
  residues_transform(r, work.e.residues, &work.f, RESIDUES_PLAIN);
  for (uint32_t tries = 1;; tries++) {
    sample_gaussian(secret->at, r->n, &set->wide, noise);
    sample_gaussian(work.f.at, r->n, &set->wide, noise);
    stream_read(noise, work.draw, EXP_DRAW_WORDS);
    share_pack_sample(set, packed, secret, &work.f);
    derive_challenge(set, &work.challenge, &work.source, transcript, purpose, packed);
    const int64_t exponent = add_shift(r, secret, work.s.residues, &work.challenge) +
                             add_shift(r, &work.f, work.e.residues, &work.challenge) +
                             set->penalties[party->constant];
    uint32_t is_accepted = exp_accepts(&set->weights, exponent, work.draw);
    // The chance of this is 1/M, whatever the key.
    secret_declassify(&is_accepted, sizeof is_accepted);
    if (is_accepted && has_inverse(set, &work.challenge, &work.source.integers)) {
      secret_declassify(packed, zzdsd_polynomial_bytes(set)); // it is sent
      memcpy(transcript, work.source.transcript, ZZDSD_HASH_BYTES);
      secret_wipe(&work, sizeof work);
      return tries;
    }
  }
}

OUT_OF_LINE bool share_open(const zzdsd_set *set, opened_share *opened,
                            uint8_t transcript[ZZDSD_HASH_BYTES], zzdsd_purpose purpose,
                            const uint8_t *public_key, const uint8_t *packed) {
  const ring *r = &set->ring;
  ring_element x;
  if (!ring_unpack(r, &opened->sample, public_key) || !ring_unpack(r, &x, packed)) {
    return false;
  }
  challenge_source source;
  derive_challenge(set, &opened->challenge, &source, transcript, purpose, packed);
  memcpy(transcript, source.transcript, ZZDSD_HASH_BYTES);
  ring_multiply(r, &opened->sample, &opened->sample, &opened->challenge);
  ring_add(r, &opened->sample, &opened->sample, &x);
  return has_inverse(set, &opened->challenge, &source.integers);
}
