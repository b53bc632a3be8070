// zzdsd/zzdsd.h, for JavaScript. A zzdsd_party is five 32-bit words there.
#include "common/export.h"
#include "research/zzdsd/zzdsd.h"

_Static_assert(sizeof(zzdsd_party) == 5 * sizeof(void *), "src/research/lattice writes a party");

EXPORT(const zzdsd_set *, set_open)(zzdsd_set_id id) { return zzdsd_open(id); }

EXPORT(size_t, set_polynomial_bytes)(const zzdsd_set *set) { return zzdsd_polynomial_bytes(set); }

EXPORT(size_t, set_last_message_bytes)(const zzdsd_set *set) {
  return zzdsd_last_message_bytes(set);
}

EXPORT(size_t, state_bytes)(void) { return sizeof(zzdsd_state); }

EXPORT(bool, set_accepts)(const zzdsd_set *set, const uint8_t *polynomial) {
  return zzdsd_is_reduced(set, polynomial);
}

EXPORT(void, step_public_key)(const zzdsd_set *set, uint8_t *public_key,
                              const uint8_t *secret_key) {
  zzdsd_public_key(set, public_key, secret_key);
}

EXPORT(uint32_t, step_initiate)
(const zzdsd_set *set, uint8_t *request, zzdsd_state *state, const zzdsd_party *party) {
  return zzdsd_initiate(set, request, state, party);
}

EXPORT(uint32_t, step_respond)
(const zzdsd_set *set, uint8_t *reply, uint8_t *key, const zzdsd_party *party,
 const uint8_t *request) {
  return zzdsd_respond(set, reply, key, party, request);
}

EXPORT(bool, step_finish)
(const zzdsd_set *set, uint8_t *key, zzdsd_state *state, const uint8_t *peer_public_key,
 const uint8_t *reply) {
  return zzdsd_finish(set, key, state, peer_public_key, reply);
}

EXPORT(uint32_t, step_send)(const zzdsd_set *set, uint8_t *message, uint8_t *key,
                            const zzdsd_party *party) {
  return zzdsd_send(set, message, key, party);
}

EXPORT(bool, step_receive)(const zzdsd_set *set, uint8_t *key, const zzdsd_party *party,
                           const uint8_t *message) {
  return zzdsd_receive(set, key, party, message);
}
