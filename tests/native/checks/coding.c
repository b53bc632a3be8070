// Reduction, compression, packing and sampling against FIPS 203's formulas, one bit at a time.
#include <string.h>

#include "check.h"
#include "mlkem/poly.h"

static int modulo_q(int value) { return (value % MLKEM_Q + MLKEM_Q) % MLKEM_Q; }

static poly counting_from(int first) {
  poly p;
  for (int i = 0; i < MLKEM_N; i++) {
    p.coefficients[i] = (int16_t)(first + i);
  }
  return p;
}

static int read_bits(const uint8_t *bytes, int first, int count) {
  int value = 0;
  for (int i = 0; i < count; i++) {
    value |= (bytes[(first + i) / 8] >> (first + i) % 8 & 1) << i;
  }
  return value;
}

void check_reduction(void) {
  for (int first = INT16_MIN; first < INT16_MAX; first += MLKEM_N) {
    poly p = counting_from(first);
    poly_reduce(&p);
    for (int i = 0; i < MLKEM_N; i++) {
      EXPECT(p.coefficients[i] == modulo_q(first + i));
    }
  }
  poly p = counting_from(MLKEM_Q - MLKEM_N);
  EXPECT(poly_is_reduced(&p));
  for (int i = 0; i < MLKEM_N; i++) {
    poly too_large = p;
    too_large.coefficients[i] = MLKEM_Q;
    EXPECT(!poly_is_reduced(&too_large));
  }
}

void check_compression(void) {
  for (int bits = 1; bits <= 11; bits++) {
    int size = 1 << bits;
    for (int first = INT16_MIN; first < INT16_MAX; first += MLKEM_N) {
      poly p = counting_from(first);
      poly_compress(&p, bits);
      for (int i = 0; i < MLKEM_N; i++) {
        int rounded = (2 * modulo_q(first + i) * size + MLKEM_Q) / (2 * MLKEM_Q);
        EXPECT(p.coefficients[i] == rounded % size);
      }
    }
    for (int first = 0; first < size; first += MLKEM_N) {
      poly p = counting_from(first);
      poly_decompress(&p, bits);
      for (int i = 0; i < MLKEM_N && i < size; i++) {
        EXPECT(p.coefficients[i] == (2 * (first + i) * MLKEM_Q + size) / (2 * size));
      }
    }
  }
}

void check_packing(void) {
  for (int bits = 1; bits <= 12; bits++) {
    size_t length = POLY_BYTES(bits);
    uint8_t *bytes = exact_buffer(length), *again = exact_buffer(length);
    uint8_t *roomy = exact_buffer(length + POLY_PACK_EXCESS);
    memset(bytes, 0xff, length);
    for (int trial = 0; trial < 20; trial++) {
      poly p;
      poly_unpack(&p, bytes, bits);
      for (int i = 0; i < MLKEM_N; i++) {
        EXPECT(p.coefficients[i] == read_bits(bytes, i * bits, bits));
      }
      poly_pack(again, &p, bits);
      EXPECT(memcmp(again, bytes, length) == 0);
      poly_pack_loosely(roomy, &p, bits);
      EXPECT(memcmp(roomy, bytes, length) == 0);
      random_bytes(bytes, length);
    }
  }
}

// Candidate i is acceptable if bit i mod 8 of `pattern` is set. Half are next to a limit.
static void make_candidates(uint8_t *block, int pattern) {
  int values[2];
  for (int i = 0; i < SHAKE128_RATE / 3 * 2; i++) {
    int lowest = pattern >> i % 8 & 1 ? 0 : MLKEM_Q, highest = lowest ? 4095 : MLKEM_Q - 1;
    int choices[4] = {lowest, highest, random_between(lowest, highest), lowest + i};
    values[i % 2] = choices[random_between(0, 3)];
    if (i % 2) {
      int both = values[0] | values[1] << 12;
      memcpy(block + i / 2 * 3, &both, 3);
    }
  }
}

// Every pattern of accepted lanes comes up, and with it every entry of the sampler's table.
void check_uniform_sampler(void) {
  poly *p = exact_aligned_buffer(2 * sizeof *p), neighbour;
  random_bytes(&neighbour, sizeof neighbour);
  p[1] = neighbour;
  uint8_t *block = exact_buffer(SHAKE128_RATE);
  uint64_t state[KECCAK_LANES * SHAKE128_RATE / 8] = {0};
  for (int trial = 0; trial < 1024; trial++) {
    poly expected;
    int count = 0;
    for (int blocks = 0; count < MLKEM_N; blocks++) {
      if (trial >= 512) {
        random_bytes(block, SHAKE128_RATE);
      } else {
        make_candidates(block, blocks == 0 ? trial % 256 : random_between(0, 255));
      }
      for (int i = 0; i < SHAKE128_RATE / 8; i++) {
        memcpy(&state[i * KECCAK_LANES], block + 8 * i, 8);
      }
      uint32_t wanted = poly_sample_uniform(p, (uint32_t)(MLKEM_N - count), state);
      for (int bit = 0; bit < 8 * SHAKE128_RATE && count < MLKEM_N; bit += 12) {
        int candidate = read_bits(block, bit, 12);
        if (candidate < MLKEM_Q) {
          expected.coefficients[count++] = (int16_t)candidate;
        }
      }
      EXPECT(wanted == (uint32_t)(MLKEM_N - count));
    }
    EXPECT(memcmp(p, &expected, sizeof expected) == 0);
    EXPECT(memcmp(p + 1, &neighbour, sizeof neighbour) == 0);
  }
}

void check_noise_sampler(void) {
  for (int eta = 2; eta <= 3; eta++) {
    uint8_t *bytes = exact_buffer(POLY_BYTES(2 * eta));
    for (int trial = 0; trial < 100; trial++) {
      poly p;
      random_bytes(bytes, POLY_BYTES(2 * eta));
      poly_sample_noise(&p, bytes, eta);
      for (int i = 0; i < MLKEM_N; i++) {
        int plus = __builtin_popcount((unsigned)read_bits(bytes, 2 * i * eta, eta));
        int minus = __builtin_popcount((unsigned)read_bits(bytes, (2 * i + 1) * eta, eta));
        EXPECT(p.coefficients[i] == plus - minus);
      }
    }
  }
}
