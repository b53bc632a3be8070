#include "research/bliss/hash.h"

#define PLACE_WORDS (BLISS_N / 32)

void bliss_hash_field(sponge *hash, const uint8_t *field, size_t length) {
  const uint32_t big_endian = __builtin_bswap32((uint32_t)length);
  sponge_absorb(hash, (const uint8_t *)&big_endian, sizeof big_endian);
  sponge_absorb(hash, field, length);
}

void bliss_hash_start(sponge *hash, const bliss_set *set, const char *purpose) {
  sponge_init(hash, SHAKE256_RATE);
  bliss_hash_field(hash, (const uint8_t *)set->name, strlen(set->name));
  bliss_hash_field(hash, (const uint8_t *)purpose, strlen(purpose));
}

void bliss_hash_to_stream(random_stream *stream, sponge *hash) {
  uint8_t seed[STREAM_SEED_BYTES];
  sponge_finish(hash, SHAKE_SUFFIX);
  sponge_squeeze(hash, seed, sizeof seed);
  stream_init(stream, seed, 0);
  secret_wipe(seed, sizeof seed);
  secret_wipe(hash, sizeof *hash);
}

void bliss_challenger_init(bliss_challenger *challenger, const bliss_set *set,
                           const uint8_t *public_key, const uint8_t *message, size_t length) {
  bliss_hash_start(&challenger->after_key, set, "challenge");
  bliss_hash_field(&challenger->after_key, public_key, BLISS_PUBLIC_KEY_BYTES);
  challenger->message = message;
  challenger->length = length;
}

// Sets the place's bit, touching every word. Returns whether it was clear.
static bool take_place(uint32_t taken[PLACE_WORDS], uint32_t place) {
  uint32_t repeat = 0;
  for (uint32_t i = 0; i < PLACE_WORDS; i++) {
    const uint32_t bit = ~secret_mask_if_nonzero(i ^ place >> 5) & 1u << (place & 31);
    repeat |= taken[i] & bit;
    taken[i] |= bit;
  }
  repeat = secret_mask_if_nonzero(repeat);
  // A repeat is as likely whichever places are taken.
  secret_declassify(&repeat, sizeof repeat);
  return repeat == 0;
}

OUT_OF_LINE void bliss_challenge(const bliss_set *set, bliss_poly *challenge,
                                 const bliss_challenger *challenger, const bliss_poly *commitment) {
  struct {
    sponge hash;
    uint8_t commitment[BLISS_N];
    uint16_t word;
    uint32_t taken[PLACE_WORDS];
  } work = {.hash = challenger->after_key};
  for (size_t i = 0; i < BLISS_N; i++) {
    work.commitment[i] = (uint8_t)commitment->at[i];
  }
  bliss_hash_field(&work.hash, work.commitment, BLISS_N);
  bliss_hash_field(&work.hash, challenger->message, challenger->length);
  sponge_finish(&work.hash, SHAKE_SUFFIX);
  for (int32_t weight = 0; weight < set->challenge_weight;) {
    sponge_squeeze(&work.hash, (uint8_t *)&work.word, sizeof work.word);
    weight += take_place(work.taken, work.word & (BLISS_N - 1));
  }
  for (size_t i = 0; i < BLISS_N; i++) {
    challenge->at[i] = work.taken[i / 32] >> i % 32 & 1;
  }
  secret_wipe(&work, sizeof work);
}
