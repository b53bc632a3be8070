#include "research/three-bears/hash.h"

#include "common/secret.h"
#include "keccak/keccak.h"
#include "research/cshake/cshake.h"
#include "research/three-bears/melas.h"
#include "research/three-bears/ring.h"

OUT_OF_LINE void bear_hash_start(sponge *state, const bear_parameters *set, bear_purpose purpose,
                                 const uint8_t *input, size_t length) {
  static const char custom[] = "ThreeBears";
  enum { VERSION = 1, IV_BYTES = 0, IS_CCA = 1, PADDING = 0 };
  const uint8_t header[] = {VERSION,
                            BEAR_SECRET_KEY_BYTES,
                            BEAR_MATRIX_SEED_BYTES,
                            BEAR_MESSAGE_BYTES,
                            IV_BYTES,
                            BEAR_SHARED_BYTES,
                            BEAR_DIGIT_BITS,
                            BEAR_DIGITS & 0xff,
                            BEAR_DIGITS >> 8,
                            (uint8_t)set->rank,
                            (uint8_t)(set->variance - 1),
                            BEAR_HINT_BITS,
                            MELAS_CHECK_BITS,
                            IS_CCA,
                            PADDING,
                            (uint8_t)purpose};
  cshake_init(state, SHAKE256_RATE, NULL, 0, custom, sizeof custom - 1);
  sponge_absorb(state, header, sizeof header);
  sponge_absorb(state, input, length);
}

OUT_OF_LINE void bear_hash_output(uint8_t *output, size_t length, const sponge *state) {
  sponge copy = *state;
  sponge_finish(&copy, CSHAKE_SUFFIX);
  sponge_squeeze(&copy, output, length);
  secret_wipe(&copy, sizeof copy);
}

static void copy_out(uint8_t *to, const keccak_lanes *states, int lane, int length) {
  int done = 0;
  for (; done + 8 <= length; done += 8) {
    memcpy(to + done, &states->words[done / 8][lane], 8);
  }
  for (; done < length; done++) {
    to[done] = ((const uint8_t *)&states->words[done / 8][lane])[done % 8];
  }
}

// Keccak's queue starts each job from nothing, and so would absorb cSHAKE's first block every time.
OUT_OF_LINE void bear_hash_numbered(uint8_t *outputs, int length, int count, const sponge *state) {
  const uint32_t number_at = state->position;
  keccak_lanes states;
  sponge padded = *state;
  padded.position++;
  sponge_finish(&padded, CSHAKE_SUFFIX);

  for (int first = 0; first < count; first += KECCAK_LANES) {
    for (int lane = 0; lane < KECCAK_LANES; lane++) {
      for (int i = 0; i < KECCAK_WORDS; i++) {
        states.words[i][lane] = padded.lanes[i];
      }
      states.words[number_at / 8][lane] ^= (uint64_t)(first + lane) << number_at % 8 * 8;
    }
    for (int done = 0; done < length; done += SHAKE256_RATE) {
      const int given = length - done < SHAKE256_RATE ? length - done : SHAKE256_RATE;
      keccak_permute_lanes(&states);
      for (int lane = 0; lane < KECCAK_LANES && first + lane < count; lane++) {
        copy_out(outputs + (first + lane) * length + done, &states, lane, given);
      }
    }
  }
  secret_wipe(&states, sizeof states);
  secret_wipe(&padded, sizeof padded);
}
