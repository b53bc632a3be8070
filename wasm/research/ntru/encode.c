// A ternary polynomial packs five digits to a byte, lowest first, with 2 for -1.
#include "common/secret.h"
#include "research/ntru/poly.h"

#define DIGITS 5

// Works out the byte that would start at every coefficient, and keeps each fifth. A coefficient
// that is not ternary gives some digit too, which rejection then discards.
OUT_OF_LINE void ntru_pack_s3(const ntru_parameters *set, uint8_t *bytes, const ntru_poly *p) {
  const int count = set->ring.n - 1;
  const vec three = vec_splat16(3);
  ntru_poly digits;
  NTRU_EACH_VECTOR(i, set) {
    vec a = vec_load(p->at + i);
    vec_store(digits.at + i, vec_sub16(vec_and(a, three), vec_shift_right16(a, 15)));
  }
  memset(digits.at + count, 0, 2 * sizeof(vec));
  NTRU_EACH_VECTOR(i, set) {
    vec byte = vec_load(digits.at + i + DIGITS - 1);
#pragma GCC unroll 4
    for (int k = DIGITS - 2; k >= 0; k--) {
      byte = vec_add16(vec_mul16(byte, three), vec_load(digits.at + i + k));
    }
    vec_store(digits.at + i, byte);
  }
  for (int i = 0; i < count; i += DIGITS) {
    *bytes++ = (uint8_t)digits.at[i];
  }
  secret_wipe(&digits, sizeof digits);
}

OUT_OF_LINE void ntru_unpack_s3(const ntru_parameters *set, ntru_poly *p, const uint8_t *bytes) {
  // 2^16 / 3^k, rounded up, which divides any byte exactly. Digit k is the quotient modulo 3.
  static const int32_t reciprocals[DIGITS] = {65536, 21846, 7282, 2428, 810};
  const int count = set->ring.n - 1;
  for (int i = 0; i < count; i += DIGITS) {
    const int32_t byte = *bytes++;
#pragma GCC unroll 5
    for (int k = 0; k < DIGITS; k++) {
      p->at[i + k] = (int16_t)(byte * reciprocals[k] >> 16);
    }
  }
  p->at[count] = 0;
  ntru_reduce_to_s3(set, p);
}

void ntru_pack_mod_q(const ntru_parameters *set, uint8_t *bytes, const ntru_poly *p) {
  pow2_pack(bytes, p->at, set->ring.n - 1, set->q_bits);
}

void ntru_unpack_sq(const ntru_parameters *set, ntru_poly *p, const uint8_t *bytes) {
  pow2_unpack(p->at, bytes, set->ring.n - 1, set->q_bits);
  p->at[set->ring.n - 1] = 0;
}

void ntru_unpack_rq0(const ntru_parameters *set, ntru_poly *p, const uint8_t *bytes) {
  ntru_unpack_sq(set, p, bytes);
  p->at[set->ring.n - 1] = (int16_t)-ntru_sum(set, p);
}
