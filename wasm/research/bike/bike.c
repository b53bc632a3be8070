#include "research/bike/bike.h"

#include "common/secret.h"
#include "keccak/sha3.h"
#include "research/bike/decode.h"

// Of m, σ, the key's seed and the shared secret.
#define STRING_BYTES 32
#define SHA3_384_RATE 104

// Sendrier's variant of the Fisher-Yates shuffle: `count` distinct positions below `limit`, from a
// fixed number of draws.
static void draw_positions(uint32_t *positions, uint32_t count, uint32_t limit, sponge *stream) {
  for (uint32_t i = count; i-- > 0;) {
    sponge_squeeze(stream, (uint8_t *)&positions[i], sizeof positions[i]);
    const uint32_t drawn = i + (uint32_t)((uint64_t)positions[i] * (limit - i) >> 32);
    // The top bit is set once a difference has been zero.
    uint32_t taken = 0;
    for (uint32_t j = i + 1; j < count; j++) {
      taken |= (positions[j] ^ drawn) - 1;
    }
    positions[i] = drawn ^ ((drawn ^ i) & secret_mask_if_nonzero(taken >> 31));
  }
}

static void start_stream(sponge *stream, const uint8_t seed[STRING_BYTES]) {
  sponge_init(stream, SHAKE256_RATE);
  sponge_absorb(stream, seed, STRING_BYTES);
  sponge_finish(stream, SHAKE_SUFFIX);
}

// H of the specification.
static void derive_error(const bike_set *set, bike_poly error[2], const uint8_t m[STRING_BYTES]) {
  uint32_t positions[BIKE_MAX_ERROR_WEIGHT];
  sponge stream;
  start_stream(&stream, m);
  draw_positions(positions, set->error_weight, 2 * set->r, &stream);
  for (uint32_t half = 0; half < 2; half++) {
    bike_poly_from_positions(&error[half], positions, set->error_weight, half * set->r, set->r);
  }
  secret_wipe(positions, sizeof positions);
  secret_wipe(&stream, sizeof stream);
}

// L and K of the specification: the start of SHA3-384(first ‖ second).
static void hash_two(uint8_t digest[STRING_BYTES], const void *first, size_t first_length,
                     const void *second, size_t second_length) {
  sponge state;
  sponge_init(&state, SHA3_384_RATE);
  sponge_absorb(&state, first, first_length);
  sponge_absorb(&state, second, second_length);
  sponge_finish(&state, SHA3_SUFFIX);
  sponge_squeeze(&state, digest, STRING_BYTES);
  secret_wipe(&state, sizeof state);
}

// Turns m into c1, or c1 into m.
static void mask_with_error(const bike_set *set, uint8_t to[STRING_BYTES],
                            const uint8_t from[STRING_BYTES], const bike_poly error[2]) {
  const size_t length = bike_poly_bytes(set->r);
  hash_two(to, error[0].words, length, error[1].words, length);
  for (size_t i = 0; i < STRING_BYTES; i++) {
    to[i] ^= from[i];
  }
}

// A secret key is the positions of h0 and of h1, as 32-bit words, and then h0, h1, h and σ.
static size_t positions_bytes(const bike_set *set) { return set->key_weight * sizeof(uint32_t); }

static size_t offset_after_polys(const bike_set *set, size_t count) {
  return 2 * positions_bytes(set) + count * bike_poly_bytes(set->r);
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  const bike_set *set = self->parameters;
  const size_t length = bike_poly_bytes(set->r);
  bike_check key[2];
  bike_poly h;
  sponge stream;
  start_stream(&stream, seed);
  for (size_t half = 0; half < 2; half++) {
    draw_positions(key[half].positions, set->key_weight, set->r, &stream);
    bike_poly_from_positions(&key[half].poly, key[half].positions, set->key_weight, 0, set->r);
    memcpy(secret_key + half * positions_bytes(set), key[half].positions, positions_bytes(set));
    memcpy(secret_key + offset_after_polys(set, half), key[half].poly.words, length);
  }
  bike_invert(&h, &key[0].poly, set->r);
  bike_multiply(&h, &h, &key[1].poly, set->r);
  memcpy(public_key, h.words, length);
  memcpy(secret_key + offset_after_polys(set, 2), h.words, length);
  memcpy(secret_key + offset_after_polys(set, 3), seed + STRING_BYTES, STRING_BYTES);
  secret_wipe(key, sizeof key);
  secret_wipe(&h, sizeof h);
  secret_wipe(&stream, sizeof stream);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  const bike_set *set = self->parameters;
  const size_t length = bike_poly_bytes(set->r);
  bike_poly c0, error[2];
  if (bike_poly_from_bytes(&c0, public_key, set->r) != 0) {
    return KEM_BAD_PUBLIC_KEY;
  }
  derive_error(set, error, coins);
  bike_multiply(&c0, &c0, &error[1], set->r);
  bike_add(&c0, &error[0], set->r);
  memcpy(cipher_text, c0.words, length);
  mask_with_error(set, cipher_text + length, coins, error);
  hash_two(shared_secret, coins, STRING_BYTES, cipher_text, self->lengths.cipher_text);
  secret_wipe(error, sizeof error);
  return KEM_OK;
}

static uint32_t mask_if_different(const bike_set *set, const bike_poly *a, const void *bytes) {
  return secret_mask_if_different((const uint8_t *)a->words, bytes, bike_poly_bytes(set->r));
}

// Whether a key is well formed is public. The decoder has no use for h.
static bool read_secret_key(const bike_set *set, bike_check key[2], const uint8_t *secret_key) {
  uint32_t is_bad = 0;
  for (size_t half = 0; half < 2; half++) {
    memcpy(key[half].positions, secret_key + half * positions_bytes(set), positions_bytes(set));
    bike_poly_from_positions(&key[half].poly, key[half].positions, set->key_weight, 0, set->r);
    is_bad |= mask_if_different(set, &key[half].poly, secret_key + offset_after_polys(set, half));
    // Positions that repeat, or are too large, set fewer coefficients.
    is_bad |= secret_mask_if_nonzero(bike_weight(&key[half].poly, set->r) ^ set->key_weight);
  }
  secret_declassify(&is_bad, sizeof is_bad);
  return !is_bad;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  const bike_set *set = self->parameters;
  struct {
    bike_check key[2];
    bike_poly found[2], expected[2];
    uint8_t m[STRING_BYTES];
  } work = {0};
  const bool is_key = read_secret_key(set, work.key, secret_key);
  if (is_key) {
    bike_poly c0;
    // No encapsulation sets a padding bit.
    uint32_t is_rejected = secret_mask_if_nonzero(bike_poly_from_bytes(&c0, cipher_text, set->r));
    is_rejected |= bike_decode(set, work.found, &c0, work.key);
    mask_with_error(set, work.m, cipher_text + bike_poly_bytes(set->r), work.found);
    derive_error(set, work.expected, work.m);
    for (size_t half = 0; half < 2; half++) {
      is_rejected |= mask_if_different(set, &work.found[half], work.expected[half].words);
    }
    secret_copy_if(work.m, secret_key + offset_after_polys(set, 3), STRING_BYTES, is_rejected);
    hash_two(shared_secret, work.m, STRING_BYTES, cipher_text, self->lengths.cipher_text);
  }
  secret_wipe(&work, sizeof work);
  return is_key ? KEM_OK : KEM_BAD_SECRET_KEY;
}

#define DEFINE_SET(name, r, d, t, threshold_base, threshold_slope)                                 \
  static const bike_set name##_set = {r, d, t, threshold_base, threshold_slope};                   \
  const kem name = {.lengths = {.public_key = r / 8 + 1,                                           \
                                .secret_key = 8 * d + 3 * (r / 8 + 1) + STRING_BYTES,              \
                                .cipher_text = r / 8 + 1 + STRING_BYTES,                           \
                                .shared_secret = STRING_BYTES,                                     \
                                .seed = 2 * STRING_BYTES,                                          \
                                .coins = STRING_BYTES},                                            \
                    .parameters = &name##_set,                                                     \
                    .keygen = keygen,                                                              \
                    .encapsulate = encapsulate,                                                    \
                    .decapsulate = decapsulate}

DEFINE_SET(bike_l1, 12323, 71, 134, 1353000000, 697220);
DEFINE_SET(bike_l5, 40973, 137, 264, 1787850000, 402312);
