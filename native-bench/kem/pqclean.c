// PQClean's ML-KEM, which does neither of FIPS 203's key checks. The three sets' headers
// cannot be included together, so its functions are declared here.
#include "fips202.h"
#include "harness.h"

#ifdef __AVX2__
#define PQCLEAN(set, name) PQCLEAN_MLKEM##set##_AVX2_##name
#else
#define PQCLEAN(set, name) PQCLEAN_MLKEM##set##_CLEAN_##name
#endif

#define ADAPT(set)                                                                                 \
  int PQCLEAN(set, crypto_kem_keypair_derand)(uint8_t *, uint8_t *, const uint8_t *);              \
  int PQCLEAN(set, crypto_kem_enc_derand)(uint8_t *, uint8_t *, const uint8_t *, const uint8_t *); \
  int PQCLEAN(set, crypto_kem_dec)(uint8_t *, const uint8_t *, const uint8_t *);                   \
  static void keygen_##set(const kem *self, uint8_t *public_key, uint8_t *secret_key,              \
                           const uint8_t *seed) {                                                  \
    (void)self;                                                                                    \
    PQCLEAN(set, crypto_kem_keypair_derand)(public_key, secret_key, seed);                         \
  }                                                                                                \
  static kem_status encapsulate_##set(const kem *self, uint8_t *cipher_text, uint8_t *shared,      \
                                      const uint8_t *public_key, const uint8_t *coins) {           \
    (void)self;                                                                                    \
    return PQCLEAN(set, crypto_kem_enc_derand)(cipher_text, shared, public_key, coins);            \
  }                                                                                                \
  static kem_status decapsulate_##set(const kem *self, uint8_t *shared,                            \
                                      const uint8_t *cipher_text, const uint8_t *secret_key) {     \
    (void)self;                                                                                    \
    return PQCLEAN(set, crypto_kem_dec)(shared, cipher_text, secret_key);                          \
  }                                                                                                \
  static const kem kem_##set = {                                                                   \
      .keygen = keygen_##set, .encapsulate = encapsulate_##set, .decapsulate = decapsulate_##set}

ADAPT(512);
ADAPT(768);
ADAPT(1024);

void PQCLEAN(768, poly_ntt)(void *poly);
void PQCLEAN(768, poly_invntt_tomont)(void *poly);
void PQCLEAN(768, poly_cbd_eta2)(void *poly, const void *bytes);

static _Alignas(32) int16_t poly[256];
static _Alignas(32) uint8_t bytes[4 * SHAKE128_RATE];

// The permutation is private, so this also copies one block out.
KERNEL(keccak_one) {
  static uint64_t state[25];
  static uint8_t block[SHAKE128_RATE];
  shake128_squeezeblocks(block, 1, &(shake128ctx){state});
}

KERNEL(ntt) { PQCLEAN(768, poly_ntt)(poly); }

KERNEL(inverse_ntt) { PQCLEAN(768, poly_invntt_tomont)(poly); }

KERNEL(sample_noise) { PQCLEAN(768, poly_cbd_eta2)(poly, bytes); }

#ifdef __AVX2__
void KeccakP1600times4_PermuteAll_24rounds(void *states);
unsigned PQCLEAN(768, rej_uniform_avx)(int16_t *poly, const uint8_t *bytes);

KERNEL(keccak_four) {
  static _Alignas(32) uint64_t states[4 * 25];
  KeccakP1600times4_PermuteAll_24rounds(states);
}

KERNEL(sample_uniform) {
  static int filled;
  if (!filled) {
    shake128(bytes, sizeof bytes, bytes, 0);
    filled = 1;
  }
  PQCLEAN(768, rej_uniform_avx)(poly, bytes);
}
#endif

void enter(const harness *bench) {
  bench->add_kem("ML-KEM-512", &kem_512);
  bench->add_kem("ML-KEM-768", &kem_768);
  bench->add_kem("ML-KEM-1024", &kem_1024);
  bench->add_step((step){"ML-KEM kernels", "Keccak, one state", keccak_one, NULL});
  bench->add_step((step){"ML-KEM kernels", "NTT", ntt, NULL});
  bench->add_step((step){"ML-KEM kernels", "inverse NTT", inverse_ntt, NULL});
  bench->add_step((step){"ML-KEM kernels", "noise sampler", sample_noise, NULL});
#ifdef __AVX2__
  bench->add_step((step){"ML-KEM kernels", "Keccak, four states", keccak_four, NULL});
  bench->add_step((step){"ML-KEM kernels", "uniform sampler", sample_uniform, NULL});
#endif
}
