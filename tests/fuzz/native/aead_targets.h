// What ChaCha20-Poly1305 promises about messages from outside, and Poly1305 about any key.
#ifndef CONCLAVE_TEST_AEAD_TARGETS_H
#define CONCLAVE_TEST_AEAD_TARGETS_H

#include "chacha/aead.h"
#include "fuzz.h"

// Long enough for the vector code of every back end, and not a whole number of blocks.
#define FUZZED_TEXT_BYTES 1111
#define FUZZED_ASSOCIATED_BYTES 45

enum { AEAD_SEALED, AEAD_KEY_AND_NONCE, AEAD_ASSOCIATED };

static void begin_message(aead *state, uint8_t *const parts[PARTS]) {
  aead_init(state, parts[AEAD_KEY_AND_NONCE], parts[AEAD_KEY_AND_NONCE] + CHACHA20_KEY_BYTES);
  aead_associate(state, parts[AEAD_ASSOCIATED], FUZZED_ASSOCIATED_BYTES);
}

static void fill_parts(target *self) {
  for (size_t part = 0; part < PARTS && self->lengths[part]; part++) {
    memcpy(self->valid[part], fuzz_coins + 100 * part, self->lengths[part]);
  }
}

static void prepare_sealed(target *self) {
  aead state;
  fill_parts(self);
  begin_message(&state, self->valid);
  aead_encrypt(&state, self->valid[AEAD_SEALED], FUZZED_TEXT_BYTES);
  aead_finish(&state, self->valid[AEAD_SEALED] + FUZZED_TEXT_BYTES);
}

static void check_sealed(const target *self, uint8_t *const parts[PARTS]) {
  uint8_t *text = memcpy(allocate(FUZZED_TEXT_BYTES), parts[AEAD_SEALED], FUZZED_TEXT_BYTES);
  aead state;
  begin_message(&state, parts);
  aead_decrypt(&state, text, FUZZED_TEXT_BYTES);
  require(aead_verify(&state, parts[AEAD_SEALED] + FUZZED_TEXT_BYTES) ==
              (is_intact(self, parts, AEAD_SEALED) && is_intact(self, parts, AEAD_KEY_AND_NONCE) &&
               is_intact(self, parts, AEAD_ASSOCIATED)),
          "only the message that was sealed opens");
  close_output(text, FUZZED_TEXT_BYTES, true);
}

// Edits make extreme keys and blocks, which strain the bounds of the vector code.
static void check_poly1305(const target *self, uint8_t *const parts[PARTS]) {
  uint8_t at_once[POLY1305_TAG_BYTES], by_blocks[POLY1305_TAG_BYTES];
  poly1305(at_once, parts[1], parts[0], self->lengths[0]);
  poly1305_state state;
  poly1305_init(&state, parts[1]);
  for (size_t at = 0; at < self->lengths[0]; at += 16) {
    poly1305_absorb_padded(&state, parts[0] + at, 16);
  }
  poly1305_finish(&state, by_blocks);
  require_equal(at_once, by_blocks, sizeof at_once, "the vector and the scalar code agree");
}

static void add_aead(void) {
  add_target(
      (target){.lengths = {FUZZED_TEXT_BYTES + AEAD_TAG_BYTES,
                           CHACHA20_KEY_BYTES + CHACHA20_NONCE_BYTES, FUZZED_ASSOCIATED_BYTES},
               .prepare = prepare_sealed,
               .check = check_sealed});
  add_target((target){
      .lengths = {67 * 16, POLY1305_KEY_BYTES}, .prepare = fill_parts, .check = check_poly1305});
}

#endif
