// A prepared public key is a checked one followed by its hash, which is how a secret key ends.
// A prepared secret key is a checked copy.
#include "research/lattice-kem/cca.h"

#include "research/ring/pack.h"

#define HALF LATTICE_HASH_BYTES
#define MESSAGE_BYTES (2 * HALF)
#define MAX_PUBLIC_KEY_BYTES (LATTICE_MAX_N * 14 / 8)
#define MAX_CIPHER_TEXT_BYTES (MAX_PUBLIC_KEY_BYTES + LATTICE_MAX_N / 4 + MESSAGE_BYTES)

static void xor_half(uint8_t *to, const uint8_t *from) {
  for (size_t i = 0; i < HALF; i++) {
    to[i] ^= from[i];
  }
}

static size_t public_part_offset(const kem *self) {
  return self->lengths.secret_key - self->lengths.prepared_public;
}

static void hash_public_key(const kem *self, uint8_t *digest, const uint8_t *public_key) {
  lattice_hash(self->parameters, digest, FOR_PUBLIC_KEY, NULL, public_key,
               self->lengths.public_key);
}

OUT_OF_LINE static bool is_reduced(const kem *self, const uint8_t *public_key) {
  const lattice_set *set = self->parameters;
  ring_element element;
  return ring_unpack(&set->ring, &element, public_key);
}

static kem_status prepare_public(const kem *self, void *prepared, const uint8_t *public_key) {
  if (!is_reduced(self, public_key)) {
    return KEM_BAD_PUBLIC_KEY;
  }
  memcpy(prepared, public_key, self->lengths.public_key);
  hash_public_key(self, (uint8_t *)prepared + self->lengths.public_key, public_key);
  return KEM_OK;
}

static void keygen(const kem *self, uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed) {
  cpa_keygen(self->parameters, public_key, secret_key, seed);
  prepare_public(self, secret_key + public_part_offset(self), public_key);
}

static void keygen_prepared(const kem *self, uint8_t *public_key, void *prepared,
                            const uint8_t *seed) {
  keygen(self, public_key, prepared, seed);
}

// The message is ρ ‖ K. Even the hint's coins follow from it, or sealing again would differ.
OUT_OF_LINE static void seal(const kem *self, uint8_t *cipher_text, const uint8_t *prepared_public,
                             const uint8_t message[MESSAGE_BYTES]) {
  const lattice_set *set = self->parameters;
  uint8_t *masked = cipher_text + self->lengths.cipher_text - MESSAGE_BYTES;
  uint8_t coins[LATTICE_SEED_BYTES];
  lattice_hash(set, coins, FOR_COINS, prepared_public + self->lengths.public_key, message,
               MESSAGE_BYTES);
  cpa_encapsulate(set, cipher_text, masked, prepared_public, coins);
  xor_half(masked, message);
  lattice_hash(set, masked + HALF, FOR_MASK, NULL, message, HALF);
  xor_half(masked + HALF, message + HALF);
  secret_wipe(coins, sizeof coins);
}

static void encapsulate_prepared(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                                 const void *prepared, const uint8_t *coins) {
  seal(self, cipher_text, prepared, coins);
  secret_declassify(cipher_text, self->lengths.cipher_text); // it is sent
  memcpy(shared_secret, coins + HALF, HALF);
}

static kem_status encapsulate(const kem *self, uint8_t *cipher_text, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  uint8_t prepared[MAX_PUBLIC_KEY_BYTES + LATTICE_HASH_BYTES];
  const kem_status status = prepare_public(self, prepared, public_key);
  if (status == KEM_OK) {
    encapsulate_prepared(self, cipher_text, shared_secret, prepared, coins);
  }
  return status;
}

static void decapsulate_prepared(const kem *self, uint8_t *shared_secret,
                                 const uint8_t *cipher_text, const void *prepared) {
  const lattice_set *set = self->parameters;
  const size_t length = self->lengths.cipher_text;
  const uint8_t *secret_key = prepared, *masked = cipher_text + length - MESSAGE_BYTES;
  uint8_t message[MESSAGE_BYTES], sealed[MAX_CIPHER_TEXT_BYTES];
  cpa_reject(set, shared_secret, cipher_text, length, secret_key);
  // Anyone can see that a cipher text is not reduced.
  if (!cpa_decapsulate(set, message, cipher_text, secret_key)) {
    return;
  }
  xor_half(message, masked);
  lattice_hash(set, message + HALF, FOR_MASK, NULL, message, HALF);
  xor_half(message + HALF, masked + HALF);
  seal(self, sealed, secret_key + public_part_offset(self), message);
  secret_copy_if(shared_secret, message + HALF, HALF,
                 ~secret_mask_if_different(sealed, cipher_text, length));
  secret_wipe(message, sizeof message);
  secret_wipe(sealed, sizeof sealed);
}

static bool is_consistent(const kem *self, const uint8_t *secret_key) {
  const uint8_t *public_key = secret_key + public_part_offset(self);
  uint8_t digest[LATTICE_HASH_BYTES];
  secret_declassify(public_key, self->lengths.prepared_public); // the public key and its hash
  hash_public_key(self, digest, public_key);
  return memcmp(digest, public_key + self->lengths.public_key, sizeof digest) == 0 &&
         is_reduced(self, public_key);
}

static kem_status prepare_secret(const kem *self, void *prepared, const uint8_t *secret_key) {
  if (!is_consistent(self, secret_key)) {
    return KEM_BAD_SECRET_KEY;
  }
  memcpy(prepared, secret_key, self->lengths.secret_key);
  return KEM_OK;
}

static kem_status decapsulate(const kem *self, uint8_t *shared_secret, const uint8_t *cipher_text,
                              const uint8_t *secret_key) {
  if (!is_consistent(self, secret_key)) {
    return KEM_BAD_SECRET_KEY;
  }
  decapsulate_prepared(self, shared_secret, cipher_text, secret_key);
  return KEM_OK;
}

kem cca_kem(const lattice_set *set) {
  kem_lengths lengths = cpa_lengths(set);
  lengths.prepared_public = lengths.public_key + LATTICE_HASH_BYTES;
  lengths.secret_key += lengths.prepared_public;
  lengths.prepared_secret = lengths.secret_key;
  lengths.cipher_text += MESSAGE_BYTES;
  lengths.coins = MESSAGE_BYTES;
  return (kem){.lengths = lengths,
               .parameters = set,
               .keygen = keygen,
               .encapsulate = encapsulate,
               .decapsulate = decapsulate,
               .prepare_public = prepare_public,
               .prepare_secret = prepare_secret,
               .keygen_prepared = keygen_prepared,
               .encapsulate_prepared = encapsulate_prepared,
               .decapsulate_prepared = decapsulate_prepared};
}
