// The authenticated key exchanges of Zhang, Zhang, Ding, Snook and Dagdelen, "Authenticated Key
// Exchange from Ideal Lattices", in two passes and in one.
#ifndef CONCLAVE_ZZDSD_H
#define CONCLAVE_ZZDSD_H

#include "research/ring/pack.h"
#include "research/zzdsd/sets.h"

// Of a secret key, of coins, of a context and of a shared key.
#define ZZDSD_SEED_BYTES 32

// A public key is one polynomial, and so is the first of two passes.
static inline size_t zzdsd_polynomial_bytes(const zzdsd_set *set) {
  return ring_packed_bytes(&set->ring);
}

// The last message, of two passes or of one, is a polynomial and a bit of hint per coefficient.
static inline size_t zzdsd_last_message_bytes(const zzdsd_set *set) {
  return zzdsd_polynomial_bytes(set) + set->ring.n / 8;
}

#define ZZDSD_MAX_MESSAGE_BYTES (2048 / 8 * (51 + 1))

// One party's side of one exchange.
typedef struct {
  const uint8_t *secret_key, *peer_public_key;
  // Equal on both sides. It must bind both public keys, the initiator's first.
  const uint8_t *context;
  const uint8_t *coins;
  zzdsd_constant constant;
} zzdsd_party;

// What the initiator of two passes keeps. It serves one call of zzdsd_finish, which wipes it.
typedef struct {
  uint8_t transcript[ZZDSD_HASH_BYTES];
  uint64_t noise_seed[ZZDSD_SEED_BYTES / 8];
  int32_t secret[RING_MAX_N];
} zzdsd_state;

// Any random bytes are a secret key.
void zzdsd_public_key(const zzdsd_set *set, uint8_t *public_key, const uint8_t *secret_key);

// Whether every coefficient of a packed polynomial is below q.
bool zzdsd_is_reduced(const zzdsd_set *set, const uint8_t *polynomial);

// The calls that send a message return how many tries it took. If the peer's key or message is
// malformed, a call returns 0 or false, and writes nothing.

// For the sets of two passes.
uint32_t zzdsd_initiate(const zzdsd_set *set, uint8_t *request, zzdsd_state *state,
                        const zzdsd_party *party);
uint32_t zzdsd_respond(const zzdsd_set *set, uint8_t *reply, uint8_t *key, const zzdsd_party *party,
                       const uint8_t *request);
bool zzdsd_finish(const zzdsd_set *set, uint8_t *key, zzdsd_state *state,
                  const uint8_t *peer_public_key, const uint8_t *reply);

// For the sets of one pass.
uint32_t zzdsd_send(const zzdsd_set *set, uint8_t *message, uint8_t *key, const zzdsd_party *party);
bool zzdsd_receive(const zzdsd_set *set, uint8_t *key, const zzdsd_party *party,
                   const uint8_t *message);

#endif
