#include "research/zzdsd/zzdsd.h"

#include "common/secret.h"
#include "research/ring/reconcile.h"
#include "research/ring/sample.h"
#include "research/zzdsd/share.h"

// What every step holds, and wipes at its end.
typedef struct {
  uint8_t transcript[ZZDSD_HASH_BYTES];
  random_stream noise;
  ring_integers secret;
} session;

// The noise depends on the secret key and the transcript too. So coins that repeat or leak do not
// put one mask under two challenges, or reveal it, either of which would give the key away.
static void start_noise(const zzdsd_set *set, session *s, const zzdsd_party *party) {
  uint8_t secrets[2 * ZZDSD_SEED_BYTES], seed[STREAM_SEED_BYTES];
  memcpy(secrets, party->secret_key, ZZDSD_SEED_BYTES);
  memcpy(secrets + ZZDSD_SEED_BYTES, party->coins, ZZDSD_SEED_BYTES);
  zzdsd_hash(set, seed, ZZDSD_FOR_NOISE, s->transcript, secrets, sizeof secrets);
  stream_init(&s->noise, seed, zzdsd_label(set, ZZDSD_FOR_NOISE));
  secret_wipe(secrets, sizeof secrets);
  secret_wipe(seed, sizeof seed);
}

// Replaces the session's secret with k = sample·secret + 2·challenge·g, or + 2g if the challenge is
// null.
OUT_OF_LINE static void compute_shared(const zzdsd_set *set, session *s, const ring_element *sample,
                                       const ring_factor *challenge, const gaussian *g) {
  const ring *r = &set->ring;
  struct {
    ring_element k;
    union {
      ring_factor factor;
      ring_element noise;
    };
  } work;
  ring_factor_from(r, &work.factor, &s->secret);
  ring_multiply(r, &work.k, sample, &work.factor);
  sample_gaussian(s->secret.at, r->n, g, &s->noise);
  ring_element_from(r, &work.noise, &s->secret);
  if (challenge) {
    ring_multiply(r, &work.noise, &work.noise, challenge);
  }
  ring_add(r, &work.k, &work.k, &work.noise);
  ring_add(r, &work.k, &work.k, &work.noise);
  ring_coefficients(r, &s->secret, &work.k);
  secret_wipe(&work, sizeof work);
}

// w = Cha(k), which is the parity method's hint without its coins.
static void write_hint(const zzdsd_set *set, uint8_t *message, const session *s) {
  const uint64_t no_coins[RING_MAX_N / 64] = {0};
  uint8_t *hint = message + zzdsd_polynomial_bytes(set);
  parity_hint(hint, s->secret.at, set->ring.n, set->ring.q, no_coins);
  secret_declassify(hint, set->ring.n / 8); // it is sent
}

// The key hashes the transcript, w and Mod2(k, w). This ends the session.
OUT_OF_LINE static void write_key(const zzdsd_set *set, uint8_t *key, session *s,
                                  const uint8_t *message) {
  const size_t length = set->ring.n / 8;
  uint8_t bits[2 * RING_MAX_N / 8];
  memcpy(bits, message + zzdsd_polynomial_bytes(set), length);
  parity_key(bits + length, bits, s->secret.at, set->ring.n, set->ring.q);
  zzdsd_hash(set, key, ZZDSD_FOR_KEY, s->transcript, bits, 2 * length);
  secret_wipe(bits, sizeof bits);
  secret_wipe(s, sizeof *s);
}

void zzdsd_public_key(const zzdsd_set *set, uint8_t *public_key, const uint8_t *secret_key) {
  ring_integers secrets[2];
  share_expand_key(set, &secrets[0], &secrets[1], secret_key);
  share_pack_sample(set, public_key, &secrets[0], &secrets[1]);
  secret_declassify(public_key, zzdsd_polynomial_bytes(set)); // a Ring-LWE sample
  secret_wipe(secrets, sizeof secrets);
}

bool zzdsd_is_reduced(const zzdsd_set *set, const uint8_t *polynomial) {
  ring_element element;
  return ring_unpack(&set->ring, &element, polynomial);
}

uint32_t zzdsd_initiate(const zzdsd_set *set, uint8_t *request, zzdsd_state *state,
                        const zzdsd_party *party) {
  if (!zzdsd_is_reduced(set, party->peer_public_key)) {
    return 0;
  }
  session s;
  memcpy(s.transcript, party->context, sizeof s.transcript);
  start_noise(set, &s, party);
  const uint32_t tries =
      share_make(set, request, &s.secret, s.transcript, ZZDSD_FOR_REQUEST, party, &s.noise);
  memcpy(state->transcript, s.transcript, sizeof s.transcript);
  stream_read(&s.noise, state->noise_seed, ZZDSD_SEED_BYTES / 8);
  for (size_t i = 0, n = set->ring.n; i < n; i++) {
    state->secret[i] = (int32_t)s.secret.at[i];
  }
  secret_wipe(&s, sizeof s);
  return tries;
}

uint32_t zzdsd_respond(const zzdsd_set *set, uint8_t *reply, uint8_t *key, const zzdsd_party *party,
                       const uint8_t *request) {
  session s;
  opened_share peer;
  memcpy(s.transcript, party->context, sizeof s.transcript);
  if (!share_open(set, &peer, s.transcript, ZZDSD_FOR_REQUEST, party->peer_public_key, request)) {
    return 0;
  }
  start_noise(set, &s, party);
  const uint32_t tries =
      share_make(set, reply, &s.secret, s.transcript, ZZDSD_FOR_REPLY, party, &s.noise);
  compute_shared(set, &s, &peer.sample, &peer.challenge, &set->wide);
  write_hint(set, reply, &s);
  write_key(set, key, &s, reply);
  return tries;
}

bool zzdsd_finish(const zzdsd_set *set, uint8_t *key, zzdsd_state *state,
                  const uint8_t *peer_public_key, const uint8_t *reply) {
  session s;
  opened_share peer;
  memcpy(s.transcript, state->transcript, sizeof s.transcript);
  const bool is_valid =
      share_open(set, &peer, s.transcript, ZZDSD_FOR_REPLY, peer_public_key, reply);
  if (is_valid) {
    stream_init(&s.noise, (const uint8_t *)state->noise_seed, zzdsd_label(set, ZZDSD_FOR_NOISE));
    for (size_t i = 0, n = set->ring.n; i < n; i++) {
      s.secret.at[i] = state->secret[i];
    }
    compute_shared(set, &s, &peer.sample, &peer.challenge, &set->wide);
    write_key(set, key, &s, reply);
  }
  secret_wipe(state, sizeof *state);
  return is_valid;
}

uint32_t zzdsd_send(const zzdsd_set *set, uint8_t *message, uint8_t *key,
                    const zzdsd_party *party) {
  ring_element peer;
  if (!ring_unpack(&set->ring, &peer, party->peer_public_key)) {
    return 0;
  }
  session s;
  memcpy(s.transcript, party->context, sizeof s.transcript);
  start_noise(set, &s, party);
  const uint32_t tries =
      share_make(set, message, &s.secret, s.transcript, ZZDSD_FOR_REQUEST, party, &s.noise);
  compute_shared(set, &s, &peer, NULL, &set->wide);
  write_hint(set, message, &s);
  write_key(set, key, &s, message);
  return tries;
}

bool zzdsd_receive(const zzdsd_set *set, uint8_t *key, const zzdsd_party *party,
                   const uint8_t *message) {
  session s;
  opened_share peer;
  memcpy(s.transcript, party->context, sizeof s.transcript);
  if (!share_open(set, &peer, s.transcript, ZZDSD_FOR_REQUEST, party->peer_public_key, message)) {
    return false;
  }
  start_noise(set, &s, party);
  share_expand_key(set, &s.secret, NULL, party->secret_key);
  compute_shared(set, &s, &peer.sample, &peer.challenge, &set->secret);
  write_key(set, key, &s, message);
  return true;
}
