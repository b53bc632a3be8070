// liboqs, whose ML-KEM is mlkem-native.
#include <oqs/oqs.h>
#include <string.h>

#include "harness.h"

#if defined(__x86_64__) && defined(__linux__) && !defined(OQS_ENABLE_KEM_ml_kem_768_x86_64)
#error "liboqs was configured without its AVX2 code, which would make the comparison unfair."
#endif

// Its encapsulation takes no coins, so they go in as its random source.
static const uint8_t *next_coins;

static void give_coins(uint8_t *to, size_t length) { memcpy(to, next_coins, length); }

#define ADAPT(set)                                                                                 \
  static void keygen_##set(const kem *self, uint8_t *public_key, uint8_t *secret_key,              \
                           const uint8_t *seed) {                                                  \
    (void)self;                                                                                    \
    OQS_KEM_ml_kem_##set##_keypair_derand(public_key, secret_key, seed);                           \
  }                                                                                                \
  static kem_status encapsulate_##set(const kem *self, uint8_t *cipher_text, uint8_t *shared,      \
                                      const uint8_t *public_key, const uint8_t *coins) {           \
    (void)self;                                                                                    \
    next_coins = coins;                                                                            \
    OQS_STATUS status = OQS_KEM_ml_kem_##set##_encaps(cipher_text, shared, public_key);            \
    return status == OQS_SUCCESS ? KEM_OK : KEM_BAD_PUBLIC_KEY;                                    \
  }                                                                                                \
  static kem_status decapsulate_##set(const kem *self, uint8_t *shared,                            \
                                      const uint8_t *cipher_text, const uint8_t *secret_key) {     \
    (void)self;                                                                                    \
    OQS_STATUS status = OQS_KEM_ml_kem_##set##_decaps(shared, cipher_text, secret_key);            \
    return status == OQS_SUCCESS ? KEM_OK : KEM_BAD_SECRET_KEY;                                    \
  }                                                                                                \
  static const kem kem_##set = {                                                                   \
      .keygen = keygen_##set, .encapsulate = encapsulate_##set, .decapsulate = decapsulate_##set}

ADAPT(512);
ADAPT(768);
ADAPT(1024);

void enter(const harness *bench) {
  OQS_init();
  OQS_randombytes_custom_algorithm(give_coins);
  bench->add_kem("ML-KEM-512", &kem_512);
  bench->add_kem("ML-KEM-768", &kem_768);
  bench->add_kem("ML-KEM-1024", &kem_1024);
}
