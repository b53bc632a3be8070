#include "research/frodo/pke.h"

#include "keccak/sha3.h"
#include "vector/lanes.h"

#define MAX_WIDE (FRODO_NBAR * FRODO_MAX_N)

// The byte that comes before seedSE.
#define KEYGEN_DOMAIN 0x5f
#define ENCRYPT_DOMAIN 0x96

// Turns random words into errors. A word's low bit is the sign, and the magnitude is the number of
// thresholds that its other bits exceed.
static void shape_errors(const frodo_parameters *set, int16_t *words, int count) {
  const vec one = vec_splat16(1);
  for (int i = 0; i < count; i += VEC16_LANES) {
    const vec random = vec_load(words + i), uniform = vec_shift_right16(random, 1);
    vec magnitude = vec_zero();
    for (const int16_t *threshold = set->thresholds; *threshold != 0; threshold++) {
      magnitude = vec_sub16(magnitude, vec_greater16(uniform, vec_broadcast16(threshold)));
    }
    const vec sign = vec_or(vec_sub16(vec_zero(), vec_and(random, one)), one);
    vec_store(words + i, vec_mul16(magnitude, sign));
  }
}

OUT_OF_LINE static void sample_errors(const frodo_parameters *set, int16_t *errors, int count,
                                      uint8_t domain, const uint8_t *seed) {
  sponge stream;
  sponge_init(&stream, set->hash_rate);
  sponge_absorb(&stream, &domain, 1);
  sponge_absorb(&stream, seed, (size_t)FRODO_MESSAGE_BYTES(set->message_bits));
  sponge_finish(&stream, SHAKE_SUFFIX);
  sponge_squeeze(&stream, (uint8_t *)errors, (size_t)count * sizeof *errors);
  secret_wipe(&stream, sizeof stream);
  shape_errors(set, errors, count);
}

// Adds the message's little-endian fields to the top bits of the entries. A row takes whole bytes.
static void add_message(const frodo_parameters *set, int16_t *square, const uint8_t *message) {
  const int bits = set->message_bits;
  for (int row = 0; row < FRODO_NBAR; row++) {
    uint32_t fields = 0;
    memcpy(&fields, message + row * bits, (size_t)bits);
    for (int k = 0; k < FRODO_NBAR; k++, fields >>= bits, square++) {
      *square = (int16_t)((uint32_t)*square + (fields << (set->q_bits - bits)));
    }
  }
}

// Rounds each entry of `noisy` - `mask` to its top bits.
static void recover_message(const frodo_parameters *set, uint8_t *message, const int16_t *noisy,
                            const int16_t *mask) {
  const int bits = set->message_bits, dropped = set->q_bits - bits;
  for (int row = 0; row < FRODO_NBAR; row++) {
    uint32_t fields = 0;
    for (int k = 0; k < FRODO_NBAR; k++) {
      const uint32_t rounded = (uint32_t)(*noisy++ - *mask++ + (1 << (dropped - 1))) >> dropped;
      fields |= (rounded & ((1u << bits) - 1)) << k * bits;
    }
    memcpy(message + row * bits, &fields, (size_t)bits);
  }
}

// sum += left · B, where `left` is wide.
OUT_OF_LINE static void add_times_b(const frodo_parameters *set, int16_t *sum, const int16_t *left,
                                    const uint8_t *packed_b) {
  _Alignas(vec) int16_t transposed[MAX_WIDE];
  for (int row = 0; row < set->n; row++) {
    int16_t entries[FRODO_NBAR];
    frodo_unpack(entries, packed_b + row * set->q_bits, FRODO_NBAR, set->q_bits);
    for (int k = 0; k < FRODO_NBAR; k++) {
      transposed[k * set->n + row] = entries[k];
    }
  }
  frodo_add_product(sum, left, FRODO_NBAR, transposed, set->n);
}

OUT_OF_LINE void frodo_pke_keygen(const frodo_parameters *set, uint8_t *public_key, uint8_t *secret,
                                  const uint8_t *noise_seed) {
  const int wide = FRODO_NBAR * set->n;
  _Alignas(vec) int16_t errors[2 * MAX_WIDE]; // Sᵀ ‖ E, and E grows into B
  int16_t *s = errors, *b = s + wide;
  sample_errors(set, errors, 2 * wide, KEYGEN_DOMAIN, noise_seed);
  frodo_add_a_times(b, public_key, s, set->n);
  frodo_pack(public_key + FRODO_SEED_A_BYTES, b, wide, set->q_bits);
  memcpy(secret, s, (size_t)FRODO_SECRET_BYTES(set->n));
  secret_wipe(errors, sizeof errors);
}

OUT_OF_LINE void frodo_pke_encrypt(const frodo_parameters *set, uint8_t *cipher_text,
                                   const uint8_t *message, const uint8_t *public_key,
                                   const uint8_t *noise_seed) {
  const int wide = FRODO_NBAR * set->n;
  // S′ ‖ E′ ‖ E″, and the last two grow into B′ ‖ C.
  _Alignas(vec) int16_t errors[2 * MAX_WIDE + FRODO_SQUARE];
  int16_t *s = errors, *b = s + wide, *c = b + wide;
  sample_errors(set, errors, 2 * wide + FRODO_SQUARE, ENCRYPT_DOMAIN, noise_seed);
  frodo_add_times_a(b, s, public_key, set->n);
  add_times_b(set, c, s, public_key + FRODO_SEED_A_BYTES);
  add_message(set, c, message);
  frodo_pack(cipher_text, b, wide + FRODO_SQUARE, set->q_bits);
  secret_wipe(errors, sizeof errors);
}

OUT_OF_LINE void frodo_pke_decrypt(const frodo_parameters *set, uint8_t *message,
                                   const uint8_t *cipher_text, const uint8_t *secret) {
  const int wide = FRODO_NBAR * set->n;
  _Alignas(vec) int16_t s[MAX_WIDE], received[MAX_WIDE + FRODO_SQUARE]; // B′ ‖ C
  int16_t mask[FRODO_SQUARE] = {0};
  memcpy(s, secret, (size_t)FRODO_SECRET_BYTES(set->n));
  frodo_unpack(received, cipher_text, wide + FRODO_SQUARE, set->q_bits);
  frodo_add_product(mask, received, FRODO_NBAR, s, set->n);
  recover_message(set, message, received + wide, mask);
  secret_wipe(s, sizeof s);
  secret_wipe(mask, sizeof mask);
}
