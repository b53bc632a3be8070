#include "research/bliss/encoding.h"

#define Z1_BITS 8
#define HINT_BITS 0
// A peek gives 57 bits or more, so it shows this many beside the low bits.
#define WINDOW_ZEROS 48
// That of the longest gap, 511 >> 3.
#define MAX_QUOTIENT 63

// The spare word lets a whole word be read or written at any position before the end.
typedef struct {
  uint8_t bytes[BLISS_MAX_SIGNATURE_BYTES + sizeof(uint64_t)];
  size_t position, end;
} bit_string;

// The bits from the position on, and zeros once that is past the end.
static uint64_t peek(const bit_string *string) {
  uint64_t word = 0;
  if (string->position < string->end) {
    memcpy(&word, string->bytes + string->position / 8, sizeof word);
  }
  return word >> string->position % 8;
}

// Up to 9 bits. Past the end, only the position moves.
static void append(bit_string *string, uint32_t value, uint32_t bits) {
  if (string->position < string->end) {
    const uint32_t shifted = value << string->position % 8;
    string->bytes[string->position / 8] |= (uint8_t)shifted;
    string->bytes[string->position / 8 + 1] |= (uint8_t)(shifted >> 8);
  }
  string->position += bits;
}

static void write_rice(bit_string *string, uint32_t value, uint32_t low_bits) {
  append(string, value & ((1u << low_bits) - 1), low_bits);
  string->position += value >> low_bits;
  append(string, 1, 1);
}

VEC_INLINE bool read_rice(bit_string *string, uint32_t *value, uint32_t low_bits) {
  uint64_t window = peek(string);
  const uint32_t low = (uint32_t)window & ((1u << low_bits) - 1);
  uint32_t quotient = 0;
  window >>= low_bits;
  string->position += low_bits;
  if (window << (64 - WINDOW_ZEROS) == 0) {
    quotient = WINDOW_ZEROS;
    string->position += WINDOW_ZEROS;
    if ((window = peek(string)) == 0) {
      return false;
    }
  }
  const uint32_t zeros = (uint32_t)__builtin_ctzll(window);
  string->position += zeros + 1;
  quotient += zeros;
  *value = quotient << low_bits | low;
  return quotient <= MAX_QUOTIENT;
}

static void write_signed(bit_string *string, const bliss_poly *poly, uint32_t low_bits) {
  for (size_t i = 0; i < BLISS_N; i++) {
    const int32_t x = poly->at[i];
    write_rice(string, (uint32_t)(x < 0 ? -2 * x - 1 : 2 * x), low_bits);
  }
}

static bool read_signed(bit_string *string, bliss_poly *poly, uint32_t low_bits) {
  for (size_t i = 0; i < BLISS_N; i++) {
    uint32_t folded;
    if (!read_rice(string, &folded, low_bits)) {
      return false;
    }
    poly->at[i] = (int32_t)(folded >> 1) ^ -(int32_t)(folded & 1);
  }
  return true;
}

OUT_OF_LINE bool bliss_encode(const bliss_set *set, uint8_t *bytes,
                              const bliss_signature *signature) {
  memset(bytes, 0, set->signature_bytes);
  bit_string string = {.end = 8 * set->signature_bytes};
  write_signed(&string, &signature->z1, Z1_BITS);
  write_signed(&string, &signature->hint, HINT_BITS);
  for (uint32_t place = 0, gap_start = 0; place < BLISS_N; place++) {
    if (signature->challenge.at[place]) {
      write_rice(&string, place - gap_start, set->gap_bits);
      gap_start = place + 1;
    }
  }
  if (string.position > string.end) {
    return false;
  }
  memcpy(bytes, string.bytes, set->signature_bytes);
  return true;
}

OUT_OF_LINE bool bliss_decode(const bliss_set *set, bliss_signature *signature,
                              const uint8_t *bytes) {
  bit_string string = {.end = 8 * set->signature_bytes};
  memcpy(string.bytes, bytes, set->signature_bytes);
  if (!read_signed(&string, &signature->z1, Z1_BITS) ||
      !read_signed(&string, &signature->hint, HINT_BITS)) {
    return false;
  }
  memset(&signature->challenge, 0, sizeof signature->challenge);
  uint32_t gap_start = 0, gap;
  for (int32_t i = 0; i < set->challenge_weight; i++, gap_start += gap + 1) {
    if (!read_rice(&string, &gap, set->gap_bits) || gap_start + gap >= BLISS_N) {
      return false;
    }
    signature->challenge.at[gap_start + gap] = 1;
  }
  for (; string.position < string.end; string.position += WINDOW_ZEROS) {
    if (peek(&string) != 0) {
      return false;
    }
  }
  return true;
}
