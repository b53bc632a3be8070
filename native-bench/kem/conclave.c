// This project's core, with whichever back end the compiler's flags choose.
#include "harness.h"
#include "mlkem/mlkem.h"
#include "mlkem/poly.h"

static poly polys[4];
static poly_factor factors[3];
static uint8_t bytes[POLY_BYTES(4)];

KERNEL(keccak_one) {
  static uint64_t state[KECCAK_WORDS];
  keccak_permute(state);
}

KERNEL(keccak_four) {
  static keccak_lanes states;
  for (int done = 0; done < 4; done += KECCAK_LANES) {
    keccak_permute_lanes(&states);
  }
}

KERNEL(ntt) { poly_ntt(polys); }

KERNEL(inverse_ntt) { poly_inverse_ntt(polys); }

KERNEL(inner_product) { poly_inner_product(polys, polys + 1, 1, factors, 3); }

KERNEL(sample_uniform) {
  static uint64_t states[4][KECCAK_WORDS * KECCAK_LANES];
  static bool filled;
  if (!filled) {
    shake128((uint8_t *)states, sizeof states, bytes, 0);
    filled = true;
  }
  uint32_t wanted = MLKEM_N;
  for (int block = 0; wanted > 0; block++) {
    wanted = poly_sample_uniform(polys, wanted, states[block]);
  }
}

KERNEL(sample_noise) { poly_sample_noise(polys, bytes, 2); }

KERNEL(compress) {
  static uint8_t packed[POLY_BYTES(10)];
  poly_compress(polys, 10);
  poly_pack(packed, polys, 10);
}

void enter(const harness *bench) {
  bench->add_kem("ML-KEM-512", &mlkem_512);
  bench->add_kem("ML-KEM-768", &mlkem_768);
  bench->add_kem("ML-KEM-1024", &mlkem_1024);
  bench->add_step((step){"ML-KEM kernels", "Keccak, one state", keccak_one, NULL});
  bench->add_step((step){"ML-KEM kernels", "Keccak, four states", keccak_four, NULL});
  bench->add_step((step){"ML-KEM kernels", "NTT", ntt, NULL});
  bench->add_step((step){"ML-KEM kernels", "inverse NTT", inverse_ntt, NULL});
  bench->add_step((step){"ML-KEM kernels", "inner product of 3", inner_product, NULL});
  bench->add_step((step){"ML-KEM kernels", "uniform sampler", sample_uniform, NULL});
  bench->add_step((step){"ML-KEM kernels", "noise sampler", sample_noise, NULL});
  bench->add_step((step){"ML-KEM kernels", "compress to 10 bits", compress, NULL});
}
