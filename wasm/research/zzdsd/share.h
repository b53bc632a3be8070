// A share is x = a·r + 2f, and its challenge c is a hash of the transcript up to and including x.
// With its owner's public key p = a·s + 2e, p·c + x is a Ring-LWE sample of the secret s·c + r.
#ifndef CONCLAVE_ZZDSD_SHARE_H
#define CONCLAVE_ZZDSD_SHARE_H

#include "research/ring/stream.h"
#include "research/zzdsd/zzdsd.h"

// Draws s, and e unless that is null.
void share_expand_key(const zzdsd_set *set, ring_integers *s, ring_integers *e,
                      const uint8_t *secret_key);

// Packs a·secret + 2·noise.
void share_pack_sample(const zzdsd_set *set, uint8_t *packed, const ring_integers *secret,
                       const ring_integers *noise);

// Both of these advance the transcript past the share.

// Draws shares until one is accepted, and returns how many it drew. `secret` is s·c + r.
uint32_t share_make(const zzdsd_set *set, uint8_t *packed, ring_integers *secret,
                    uint8_t transcript[ZZDSD_HASH_BYTES], zzdsd_purpose purpose,
                    const zzdsd_party *party, random_stream *noise);

typedef struct {
  ring_element sample; // p·c + x
  ring_factor challenge;
} opened_share;

// False if p or x is out of range, or if c has no inverse.
bool share_open(const zzdsd_set *set, opened_share *opened, uint8_t transcript[ZZDSD_HASH_BYTES],
                zzdsd_purpose purpose, const uint8_t *public_key, const uint8_t *packed);

#endif
