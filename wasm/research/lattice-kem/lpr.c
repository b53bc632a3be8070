#include "research/lattice-kem/lpr.h"

#include "vector/words.h"

OUT_OF_LINE void lpr_encode(int64_t *integers, size_t n, uint64_t q, const uint64_t *bits) {
  // A compiler that can tell that a lane is 0 or 1 makes a select of it.
  const vec64 half = vec64_splat(q / 2), hidden_zero = vec64_splat(secret_barrier(0));
  for (size_t i = 0; i < n; i += VEC64_LANES) {
    const vec64 is_set = -(vec64_spread_bits(bits[i / 64] >> i % 64) | hidden_zero);
    vec64_store(integers + i, vec64_load(integers + i) + (half & is_set));
  }
}

OUT_OF_LINE void lpr_decode(uint8_t *bits, const int64_t *coefficients, size_t n, uint64_t q) {
  const vec64 first_set = vec64_splat(q / 4 + 1), first_clear = vec64_splat(3 * q / 4 + 1);
  for (size_t byte = 0; byte < n / 8; byte++, coefficients += 8) {
    uint64_t decoded = 0;
    for (size_t bit = 0; bit < 8; bit += VEC64_LANES) {
      const vec64 w = vec64_load(coefficients + bit);
      decoded |= vec64_sign_bits((w - first_set) ^ (w - first_clear)) << bit;
    }
    bits[byte] = (uint8_t)decoded;
  }
}
