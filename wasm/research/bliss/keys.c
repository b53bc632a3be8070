#include "research/bliss/keys.h"

#include "research/bliss/bound.h"
#include "research/bliss/hash.h"
#include "research/pow2/pack.h"
#include "research/sort/sort.h"

#define VALUE_BITS 14
// An entry of f or g, in two's complement.
#define CODE_BITS 3
#define CODE_MASK ((1u << CODE_BITS) - 1)

typedef struct {
  int16_t codes[2][BLISS_N];
  bliss_poly s[2];
  bliss_values transforms[2];
} secret;

static int32_t entry_of(int16_t code) { return (code & 3) - (code & 4); }

static void expand(const bliss_set *set, secret *key) {
  for (size_t i = 0; i < BLISS_N; i++) {
    key->s[0].at[i] = entry_of(key->codes[0][i]);
    key->s[1].at[i] = 2 * entry_of(key->codes[1][i]);
  }
  key->s[1].at[0]++;
  bliss_transform(set, &key->transforms[0], &key->s[0]);
  bliss_transform(set, &key->transforms[1], &key->s[1]);
}

// Shuffles the entries by sorting them under 29 random bits each.
static void sample_sparse(const bliss_set *set, int16_t *codes, random_stream *stream) {
  struct {
    uint64_t words[BLISS_N / 2];
    sort_buffer buffer;
  } work;
  stream_read(stream, work.words, BLISS_N / 2);
  for (int32_t i = 0; i < BLISS_N; i++) {
    const uint32_t random = (uint32_t)(work.words[i / 2] >> 32 * (i % 2));
    const uint32_t magnitude = (uint32_t)(i < set->twos) + (i < set->twos + set->ones);
    const uint32_t sign = secret_barrier(0u - (random & 1));
    work.buffer.values[i] =
        (int32_t)((random & ~CODE_MASK) | (((magnitude ^ sign) - sign) & CODE_MASK));
  }
  sort_low_halves(codes, &work.buffer, BLISS_N);
  secret_wipe(&work, sizeof work);
}

// s1·adj(s1) + s2·adj(s2), where adj(s) is s at 1/x. No entry exceeds ‖s‖², so q does not wrap it.
static void correlate(const bliss_set *set, bliss_poly *correlation, const secret *key) {
  struct {
    bliss_poly poly;
    bliss_factor adjoint;
  } work;
  memset(correlation, 0, sizeof *correlation);
  for (size_t half = 0; half < 2; half++) {
    work.poly.at[0] = key->s[half].at[0];
    for (size_t i = 1; i < BLISS_N; i++) {
      work.poly.at[i] = -key->s[half].at[BLISS_N - i];
    }
    bliss_transform(set, &work.adjoint.scaled, &work.poly);
    bliss_factor_from(&work.adjoint, &work.adjoint.scaled);
    bliss_product(set, &work.poly, &key->transforms[half], &work.adjoint);
    for (size_t i = 0; i < BLISS_N; i++) {
      correlation->at[i] += work.poly.at[i];
    }
  }
  secret_wipe(&work, sizeof work);
}

static bool is_usable(const bliss_set *set, const secret *key) {
  bliss_poly correlation;
  correlate(set, &correlation, key);
  int32_t has_zero = 0;
  for (size_t i = 0; i < BLISS_N; i++) {
    has_zero |= (int32_t)key->transforms[0].at[i] - 1;
  }
  uint32_t is_unusable = bliss_mask_if_over_bound(set, &correlation) | mask_if_negative(has_zero);
  secret_wipe(&correlation, sizeof correlation);
  // Candidates are independent, so this says nothing of the one that is kept.
  secret_declassify(&is_unusable, sizeof is_unusable);
  return is_unusable == 0;
}

// s2·s1^(q - 2), value by value.
static void write_public_key(const bliss_set *set, uint8_t *public_key, const secret *key) {
  struct {
    bliss_factor power;
    bliss_values a;
    int16_t narrow[BLISS_N];
  } work = {.a = key->transforms[1]};
  bliss_factor_from(&work.power, &key->transforms[0]);
  uint32_t *power = work.power.scaled.at;
  for (uint32_t exponent = BLISS_Q - 2; exponent > 0; exponent /= 2) {
    if (exponent % 2) {
      ntt_multiply(set->prime, work.a.at, work.a.at, power);
    }
    ntt_multiply(set->prime, power, power, power);
  }
  for (size_t i = 0; i < BLISS_N; i++) {
    work.narrow[i] = (int16_t)work.a.at[i];
  }
  pow2_pack(public_key, work.narrow, BLISS_N, VALUE_BITS);
  secret_declassify(public_key, BLISS_PUBLIC_KEY_BYTES); // It is the public key.
  secret_wipe(&work, sizeof work);
}

OUT_OF_LINE void bliss_keygen(const bliss_set *set, uint8_t *public_key, uint8_t *secret_key,
                              const uint8_t seed[BLISS_SEED_BYTES]) {
  struct {
    sponge hash;
    random_stream stream;
    secret key;
  } work;
  bliss_hash_start(&work.hash, set, "key");
  bliss_hash_field(&work.hash, seed, BLISS_SEED_BYTES);
  bliss_hash_to_stream(&work.stream, &work.hash);
  do {
    sample_sparse(set, work.key.codes[0], &work.stream);
    sample_sparse(set, work.key.codes[1], &work.stream);
    expand(set, &work.key);
  } while (!is_usable(set, &work.key));

  write_public_key(set, public_key, &work.key);
  for (size_t half = 0; half < 2; half++) {
    pow2_pack(secret_key + half * BLISS_SPARSE_BYTES / 2, work.key.codes[half], BLISS_N, CODE_BITS);
  }
  memcpy(secret_key + BLISS_SPARSE_BYTES, public_key, BLISS_PUBLIC_KEY_BYTES);
  secret_wipe(&work, sizeof work);
}

bool bliss_read_public_key(bliss_factor *a, const uint8_t *public_key) {
  int16_t narrow[BLISS_N];
  pow2_unpack(narrow, public_key, BLISS_N, VALUE_BITS);
  int32_t headroom = 0;
  for (size_t i = 0; i < BLISS_N; i++) {
    a->scaled.at[i] = (uint32_t)narrow[i];
    headroom |= BLISS_Q - 1 - narrow[i];
  }
  bliss_factor_from(a, &a->scaled);
  return headroom >= 0;
}

// Zero if and only if the weights are right. An entry squared is 0, 1, 4, 9 or 16.
static uint32_t weight_error(const bliss_set *set, const int16_t *codes) {
  int32_t ones = 0, twos = 0, beyond = 0;
  for (size_t i = 0; i < BLISS_N; i++) {
    const int32_t square = entry_of(codes[i]) * entry_of(codes[i]);
    ones += square & 1;
    twos += square >> 2;
    beyond |= square >> 3;
  }
  return (uint32_t)((ones ^ set->ones) | (twos ^ set->twos) | beyond);
}

OUT_OF_LINE bool bliss_read_secret_key(const bliss_set *set, bliss_signing_key *key,
                                       const uint8_t *secret_key) {
  const uint8_t *public_key = secret_key + BLISS_SPARSE_BYTES;
  secret_declassify(public_key, BLISS_PUBLIC_KEY_BYTES); // It is the public key.
  if (!bliss_read_public_key(&key->a, public_key)) {
    return false;
  }
  secret own;
  uint32_t error = 0;
  for (size_t half = 0; half < 2; half++) {
    pow2_unpack(own.codes[half], secret_key + half * BLISS_SPARSE_BYTES / 2, BLISS_N, CODE_BITS);
    error |= weight_error(set, own.codes[half]);
  }
  expand(set, &own);
  bliss_factor_from(&key->s[0], &own.transforms[0]);
  bliss_factor_from(&key->s[1], &own.transforms[1]);
  ntt_multiply(set->prime, own.transforms[0].at, own.transforms[0].at, key->a.scaled.at);
  for (size_t i = 0; i < BLISS_N; i++) {
    error |= own.transforms[0].at[i] ^ own.transforms[1].at[i];
  }
  secret_wipe(&own, sizeof own);
  error = secret_mask_if_nonzero(error);
  secret_declassify(&error, sizeof error); // Every real key passes.
  return error == 0;
}
