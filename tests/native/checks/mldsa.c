// ML-DSA's kernels beside the plain arithmetic of FIPS 204.
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "mldsa/poly.h"

#define N MLDSA_N
#define Q MLDSA_Q

static int64_t modulo_q(int64_t a) { return (a % Q + Q) % Q; }

// FIPS 204's mod±.
static int32_t centred(int32_t a, int32_t modulus) {
  return a % modulus > modulus / 2 ? a % modulus - modulus : a % modulus;
}

// Section 7.5: entry i of the transform is the polynomial's value at ζ^(2·BitRev8(i) + 1).
static int64_t transform_at(const dsa_poly *p, int i) {
  int64_t point = 1753, square = 1753 * 1753, value = 0;
  for (int bit = 7; bit >= 0; bit--, square = square * square % Q) {
    point = i >> bit & 1 ? point * square % Q : point;
  }
  for (int n = N - 1; n >= 0; n--) {
    value = modulo_q(value * point + p->coefficients[n]);
  }
  return value;
}

// Round 0 is all at the bound, round 1 at the bound with either sign, and the rest anywhere.
static void fill(dsa_poly *p, int32_t bound, int round) {
  for (int i = 0; i < N; i++) {
    int32_t extreme = round == 0 || random_between(0, 1) ? bound : -bound;
    p->coefficients[i] = round < 2 ? extreme : random_between(-bound, bound);
  }
}

void check_dsa_ntt(void) {
  for (int round = 0; round < 8; round++) {
    dsa_poly p, transformed;
    fill(&p, 1 << 23, round);
    dsa_ntt(&transformed, &p);
    for (int i = 0; i < N; i++) {
      EXPECT(abs(transformed.coefficients[i]) <= DSA_NTT_BOUND);
      EXPECT(modulo_q(transformed.coefficients[i]) == transform_at(&p, i));
    }
  }
}

void check_dsa_inner_product(void) {
  for (int round = 0; round < 24; round++) {
    const int count = 1 + round / 3;
    dsa_poly a[8], b[8], product;
    for (int term = 0; term < count; term++) {
      fill(&a[term], term == 0 ? DSA_NTT_BOUND : Q, round % 3);
      fill(&b[term], DSA_NTT_BOUND, round % 3);
    }
    dsa_inner_product(&product, a, b, count);
    for (int i = 0; i < N; i++) {
      int64_t sum = 0;
      for (int term = 0; term < count; term++) {
        sum += (int64_t)a[term].coefficients[i] * b[term].coefficients[i];
      }
      EXPECT(abs(product.coefficients[i]) <= Q / 2);
      EXPECT(transform_at(&product, i) == modulo_q(sum));
    }
  }
}

// Every residue, and each in turn in its positive and its negative form.
void check_dsa_rounding(void) {
  for (int32_t first = 0; first < Q; first += N) {
    dsa_poly p, high[3], low[3];
    for (int i = 0; i < N; i++) {
      const int32_t a = (first + i) % Q;
      p.coefficients[i] = a % 3 == 1 ? a - Q : a;
    }
    dsa_power2round(&high[0], &low[0], &p);
    dsa_decompose(&high[1], &low[1], &p, 16);
    dsa_decompose(&high[2], &low[2], &p, 44);
    for (int kind = 0; kind < 3; kind++) {
      const int32_t step = kind == 0 ? 1 << MLDSA_D : (Q - 1) / (kind == 1 ? 16 : 44);
      for (int i = 0; i < N; i++) {
        const int32_t a = (first + i) % Q, rest = centred(a, step);
        const bool wraps = kind > 0 && a - rest == Q - 1;
        EXPECT(high[kind].coefficients[i] == (wraps ? 0 : (a - rest) / step));
        EXPECT(low[kind].coefficients[i] == rest - wraps);
      }
    }
  }
}

void check_dsa_pairs(void) {
  for (int round = 0; round < 8; round++) {
    dsa_poly parts[2], pair, again[2];
    fill(&parts[0], DSA_PAIR_WEIGHT / 2 - 1, round);
    fill(&parts[1], DSA_PAIR_WEIGHT / 2 - 1, round);
    dsa_add_multiple(&pair, &parts[0], DSA_PAIR_WEIGHT, &parts[1]);
    dsa_split_pair(again, &pair);
    EXPECT(memcmp(again, parts, sizeof parts) == 0);
  }
}

void check_dsa_bounds(void) {
  for (int i = 0; i < 2 * N; i++) {
    const int32_t bound = random_between(2, 1 << 19), sign = i < N ? 1 : -1;
    dsa_poly p, lone = {0};
    fill(&p, bound - 1, i % 3);
    EXPECT(!dsa_reaches(&p, bound));
    p.coefficients[i % N] = lone.coefficients[i % N] = sign * bound;
    EXPECT(dsa_reaches(&p, bound));
    uint8_t position;
    EXPECT(dsa_count_nonzero(&lone) == 1);
    EXPECT(dsa_list_nonzero(&position, &lone) == &position + 1 && position == i % N);
  }
}

void check_dsa_packing(void) {
  for (int bits = 3; bits <= 20; bits += bits < 14 ? 1 : 2) {
    for (int32_t top = 0; top <= 1 << (bits - 1); top += 1 << (bits - 1)) {
      const size_t length = DSA_POLY_BYTES((size_t)bits);
      uint8_t *bytes = exact_buffer(length), *again = exact_buffer(length);
      dsa_poly p;
      random_bytes(bytes, length);
      dsa_unpack(&p, bytes, bits, top);
      for (int i = 0; i < N; i++) {
        int32_t stored = 0;
        for (int bit = 0, at = i * bits; bit < bits; bit++, at++) {
          stored |= (bytes[at / 8] >> at % 8 & 1) << bit;
        }
        EXPECT(p.coefficients[i] == (top ? top - stored : stored));
      }
      dsa_pack(again, &p, bits, top);
      EXPECT(memcmp(again, bytes, length) == 0);
    }
  }
}

// With eta 0 for the uniform sampler, whose candidates are often put at the edge of their range.
static void check_sampler(hash_reader *reader, int eta) {
  dsa_poly *p = exact_aligned_buffer(sizeof *p), expected;
  uint8_t *block = exact_buffer(HASH_READER_BYTES);
  for (uint32_t count = 0, wanted = N; count < N;) {
    random_bytes(block, HASH_READER_BYTES);
    for (int n = 0; n < (eta ? 2 * SHAKE256_RATE : SHAKE128_RATE / 3) && count < N; n++) {
      int32_t candidate = block[n / 2] >> n % 2 * 4 & 15;
      if (eta == 0) {
        candidate = random_between(0, 7) ? random_between(0, Q + 8000) : random_between(Q - 1, Q);
        const int32_t with_top_bit = candidate | random_between(0, 1) << 23;
        memcpy(block + 3 * n, &with_top_bit, 3);
      }
      if (candidate < (eta == 0 ? Q : eta == 2 ? 15 : 9)) {
        expected.coefficients[count++] = eta ? eta - candidate % (2 * eta + 1) : candidate;
      }
    }
    wanted = reader(p, wanted, block);
    EXPECT(wanted == N - count);
  }
  EXPECT(memcmp(p, &expected, sizeof expected) == 0);
}

void check_dsa_samplers(void) {
  for (int round = 0; round < 100; round++) {
    check_sampler(dsa_sample_uniform, 0);
    check_sampler(dsa_sample_within_2, 2);
    check_sampler(dsa_sample_within_4, 4);
  }
}

void check_dsa_challenge(void) {
  for (int round = 0; round < 1000; round++) {
    const uint32_t tau = (uint32_t)random_between(39, 60), length = 32 + 16 * (uint32_t)(round % 3);
    uint8_t seed[64], stream[400];
    random_bytes(seed, length);
    shake256(stream, sizeof stream, seed, length);
    dsa_poly c, expected = {0};
    for (uint32_t n = 0, at = 8; n < tau; at++) {
      const uint32_t i = N - tau + n, j = stream[at];
      if (j <= i) {
        expected.coefficients[i] = expected.coefficients[j];
        expected.coefficients[j] = stream[n / 8] >> n % 8 & 1 ? -1 : 1;
        n++;
      }
    }
    hash_queue queue;
    hash_queue_init(&queue);
    dsa_sample_challenge(&c, &queue, seed, length, tau);
    EXPECT(memcmp(&c, &expected, sizeof c) == 0);
  }
}
