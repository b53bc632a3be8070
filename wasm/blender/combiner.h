// The key derivations and the MAC of the KEM combiners. docs/research/hybrid.md defines each hash.
#ifndef CONCLAVE_COMBINER_H
#define CONCLAVE_COMBINER_H

#include <stdint.h>

#define COMBINER_DOMAIN_BYTES 30
// Of a share, a tag, an output key and the rejection key.
#define COMBINER_KEY_BYTES 32
#define COMBINER_MAX_INGREDIENTS 32

enum { COMBINER_HASH, COMBINER_EXTRACTOR, COMBINER_EXTRACTOR_PRF, COMBINER_BLENDER };

// Only bytes, so that JavaScript can lay it out. 1 <= outputs <= ingredients <= the maximum.
typedef struct {
  uint8_t domain[COMBINER_DOMAIN_BYTES];
  uint8_t derivation;
  uint8_t ingredients;
  uint8_t outputs;
} combiner;

// Hashes the secrets of `count` ingredients, from position `first` on, to one share each. The
// secrets lie end to end.
void combiner_share(const combiner *scheme, uint8_t *shares, const uint8_t *secrets,
                    const uint32_t *lengths, uint32_t first, uint32_t count);

// Derives the output keys and the tag of `body`, from the shares of all ingredients.
void combiner_seal(const combiner *scheme, uint8_t *keys, uint8_t tag[COMBINER_KEY_BYTES],
                   const uint8_t *shares, const uint8_t *body, uint32_t body_length);

// Gives the keys of combiner_seal if the tag is right, and otherwise unrelated ones.
void combiner_open(const combiner *scheme, uint8_t *keys, const uint8_t tag[COMBINER_KEY_BYTES],
                   const uint8_t *shares, const uint8_t *body, uint32_t body_length,
                   const uint8_t rejection_key[COMBINER_KEY_BYTES]);

#endif
