#include "research/qtesla/qtesla.h"

#include "common/secret.h"
#include "research/qtesla/noise.h"

#define N QTESLA_N
#define K QTESLA_K
#define SEED_BYTES QTESLA_SEED_BYTES
#define MESSAGE_DIGEST_BYTES 64
#define T_BITS 29
#define Z_BITS 20
#define DISTINCT_MASKS 256

typedef struct {
  uint8_t t[K][N * T_BITS / 8], public_seed[SEED_BYTES];
} packed_public_key;

// The noise is s, and then e_1 to e_k.
typedef struct {
  int8_t noise[1 + K][N];
  uint8_t public_seed[SEED_BYTES], mask_seed[SEED_BYTES];
} packed_secret_key;

// z is in two's complement.
typedef struct {
  uint8_t z[N * Z_BITS / 8], digest[SEED_BYTES];
} packed_signature;

// What H hashes.
typedef struct {
  uint8_t rounded[K][N], message_digest[MESSAGE_DIGEST_BYTES];
} commitment;

// Writes the low bits of each coefficient, least significant first.
static void pack(uint8_t *bytes, const qtesla_poly *p, uint32_t bits) {
  uint64_t pending = 0;
  for (uint32_t i = 0, filled = 0; i < N; i++) {
    pending |= (uint64_t)(p->at[i] & ((1u << bits) - 1)) << filled;
    filled += bits;
    if (filled >= 32) {
      memcpy(bytes, &pending, 4);
      bytes += 4;
      pending >>= 32;
      filled -= 32;
    }
  }
}

// Eight numbers fill whole bytes. This reads a few further, and a seed or a digest follows each
// row.
VEC_INLINE void unpack(qtesla_poly *p, const uint8_t *bytes, uint32_t bits) {
  for (size_t first = 0; first < N; first += 8, bytes += bits) {
    _Pragma("GCC unroll 8") for (size_t i = 0; i < 8; i++) {
      uint64_t window;
      memcpy(&window, bytes + i * bits / 8, sizeof window);
      p->at[first + i] = (uint32_t)(window >> i * bits % 8) & ((1u << bits) - 1);
    }
  }
}

static bool is_reduced(const qtesla_poly *p) {
  uint32_t flags = 0;
  for (size_t i = 0; i < N; i++) {
    flags |= QTESLA_Q - 1 - p->at[i];
  }
  return flags >> 31 == 0;
}

static bool keygen(const signature *self, uint8_t *public_bytes, uint8_t *secret_bytes,
                   const uint8_t *seed) {
  (void)self;
  packed_public_key *public_key = (packed_public_key *)public_bytes;
  packed_secret_key *secret_key = (packed_secret_key *)secret_bytes;
  // For e_1 to e_k, s, the public polynomials and the masks.
  uint8_t seeds[K + 3][SEED_BYTES];
  shake128((uint8_t *)seeds, sizeof seeds, seed, SEED_BYTES);
  secret_declassify(seeds[K + 1], SEED_BYTES);
  memcpy(public_key->public_seed, seeds[K + 1], SEED_BYTES);
  memcpy(secret_key->public_seed, seeds[K + 1], SEED_BYTES);
  memcpy(secret_key->mask_seed, seeds[K + 2], SEED_BYTES);
  for (uint32_t k = 0, attempt = 1; k <= K; attempt++) {
    int8_t *noise = secret_key->noise[k < K ? 1 + k : 0];
    qtesla_draw_noise(noise, seeds[k], attempt);
    k += qtesla_is_small(noise);
  }

  qtesla_values a[K];
  qtesla_poly t[K], noise;
  qtesla_expand_public(a, public_key->public_seed);
  qtesla_poly_from_noise(&noise, secret_key->noise[0]);
  qtesla_multiply(t, a, &noise);
  for (size_t k = 0; k < K; k++) {
    qtesla_poly_from_noise(&noise, secret_key->noise[1 + k]);
    qtesla_add(&t[k], &noise);
    pack(public_key->t[k], &t[k], T_BITS);
  }
  secret_wipe(seeds, sizeof seeds);
  secret_wipe(&noise, sizeof noise);
  return true;
}

typedef struct {
  qtesla_values a[K];
  qtesla_shifts noise[1 + K];
  // y becomes z, and v becomes w.
  qtesla_poly y, v[K];
  commitment hashed;
  uint8_t seed[SEED_BYTES], digest[SEED_BYTES];
  qtesla_mask_draws draws;
  hash_queue queue;
} signer;

// Turns the mask into z, and says whether z may be shown.
static bool try_mask(signer *state) {
  qtesla_challenge c;
  qtesla_multiply(state->v, state->a, &state->y);
  for (size_t k = 0; k < K; k++) {
    qtesla_round(state->hashed.rounded[k], &state->v[k]);
  }
  const uint8_t *hashed = (const uint8_t *)&state->hashed;
  hash_queue_run(&state->queue, (hash_job){.head = hashed,
                                           .tail = hashed + HASH_HEAD_BYTES,
                                           .tail_length = sizeof state->hashed - HASH_HEAD_BYTES,
                                           .output = state->digest,
                                           .wanted = SEED_BYTES,
                                           .rate = SHAKE128_RATE,
                                           .suffix = SHAKE_SUFFIX});
  // A hash of what depends on the mask alone, and that mask is used only if the hash is sent.
  secret_declassify(state->digest, SEED_BYTES);
  qtesla_expand_challenge(&c, &state->queue, state->digest);
  qtesla_add_product(&state->y, &state->noise[0], &c, false);
  bool is_kept = qtesla_is_short(&state->y);
  for (size_t k = 0; k < K && is_kept; k++) {
    qtesla_add_product(&state->v[k], &state->noise[1 + k], &c, true);
    is_kept = qtesla_rounds_safely(&state->v[k]);
  }
  return is_kept;
}

// About one attempt in nine succeeds, so all of a seed's masks fail once in 2^44 times.
static bool try_seed(signer *state) {
  hash_queue_init(&state->queue);
  qtesla_order_mask(&state->draws, &state->queue, state->seed, 1);
  for (uint32_t attempt = 1; attempt <= DISTINCT_MASKS; attempt++) {
    qtesla_take_mask(&state->y, &state->draws, &state->queue, state->seed, attempt);
    qtesla_order_mask(&state->draws, &state->queue, state->seed, attempt + 1);
    if (try_mask(state)) {
      return true;
    }
  }
  return false;
}

static bool sign(const signature *self, uint8_t *output, const uint8_t *message, size_t length,
                 const uint8_t *secret_bytes, const uint8_t *coins) {
  (void)self;
  const packed_secret_key *secret_key = (const packed_secret_key *)secret_bytes;
  for (size_t k = 0; k <= K; k++) {
    if (!qtesla_is_small(secret_key->noise[k])) {
      return false;
    }
  }
  signer state = {0};
  for (size_t k = 0; k <= K; k++) {
    qtesla_poly_from_noise(&state.y, secret_key->noise[k]);
    qtesla_shifts_of(&state.noise[k], &state.y);
  }
  secret_declassify(secret_key->public_seed, SEED_BYTES);
  qtesla_expand_public(state.a, secret_key->public_seed);
  shake128(state.hashed.message_digest, MESSAGE_DIGEST_BYTES, message, length);

  uint8_t hedge[2 * SEED_BYTES + MESSAGE_DIGEST_BYTES];
  memcpy(hedge, secret_key->mask_seed, SEED_BYTES);
  memcpy(hedge + SEED_BYTES, coins, SEED_BYTES);
  memcpy(hedge + 2 * SEED_BYTES, state.hashed.message_digest, MESSAGE_DIGEST_BYTES);
  shake128(state.seed, SEED_BYTES, hedge, sizeof hedge);
  // The submitters' code would try the same masks for ever.
  while (!try_seed(&state)) {
    shake128(state.seed, SEED_BYTES, state.seed, SEED_BYTES);
  }

  packed_signature *made = (packed_signature *)output;
  secret_declassify(&state.y, sizeof state.y);
  for (size_t i = 0; i < N; i++) {
    state.y.at[i] -= QTESLA_Q & (0u - ((QTESLA_Z_BOUND - state.y.at[i]) >> 31));
  }
  pack(made->z, &state.y, Z_BITS);
  memcpy(made->digest, state.digest, SEED_BYTES);
  secret_wipe(hedge, sizeof hedge);
  secret_wipe(&state, sizeof state);
  return true;
}

static bool verify(const signature *self, const uint8_t *claimed_bytes, const uint8_t *message,
                   size_t length, const uint8_t *public_bytes) {
  (void)self;
  const packed_public_key *public_key = (const packed_public_key *)public_bytes;
  const packed_signature *claimed = (const packed_signature *)claimed_bytes;
  qtesla_poly z;
  unpack(&z, claimed_bytes, Z_BITS);
  for (size_t i = 0; i < N; i++) {
    z.at[i] += (z.at[i] >> (Z_BITS - 1)) * (QTESLA_Q - (1 << Z_BITS));
  }
  if (!qtesla_is_short(&z)) {
    return false;
  }

  qtesla_values a[K];
  qtesla_poly w[K], t;
  qtesla_shifts shifts;
  qtesla_challenge c;
  hash_queue queue;
  hash_queue_init(&queue);
  qtesla_expand_challenge(&c, &queue, claimed->digest);
  qtesla_expand_public(a, public_key->public_seed);
  qtesla_multiply(w, a, &z);
  commitment hashed;
  for (size_t k = 0; k < K; k++) {
    unpack(&t, public_bytes + k * sizeof public_key->t[k], T_BITS);
    if (!is_reduced(&t)) {
      return false;
    }
    qtesla_shifts_of(&shifts, &t);
    qtesla_add_product(&w[k], &shifts, &c, true);
    qtesla_round(hashed.rounded[k], &w[k]);
  }
  uint8_t digest[SEED_BYTES];
  shake128(hashed.message_digest, MESSAGE_DIGEST_BYTES, message, length);
  shake128(digest, sizeof digest, (const uint8_t *)&hashed, sizeof hashed);
  return memcmp(digest, claimed->digest, SEED_BYTES) == 0;
}

const signature qtesla_p_i = {.lengths = {.public_key = sizeof(packed_public_key),
                                          .secret_key = sizeof(packed_secret_key),
                                          .signature = sizeof(packed_signature),
                                          .seed = SEED_BYTES,
                                          .coins = SEED_BYTES},
                              .keygen = keygen,
                              .sign = sign,
                              .verify = verify};
