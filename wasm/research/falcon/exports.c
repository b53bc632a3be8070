// Falcon, in its fixed-length form, from PQClean.
#include "research/falcon/falcon_key.h"
#include "research/pqclean/signature.h"

#include <falcon-padded-1024/clean/api.h>
#include <falcon-padded-512/clean/api.h>

// Signing draws a nonce of 40 bytes and a seed of 48.
#define DEFINE_FALCON(name, set, log_n)                                                            \
  static int name##_sign(uint8_t *output, size_t *written, const uint8_t *message, size_t length,  \
                         const uint8_t *key) {                                                     \
    if (!falcon_is_secret_key(key, PQCLEAN_NAME(set, CRYPTO_SECRETKEYBYTES), log_n)) {             \
      return -1;                                                                                   \
    }                                                                                              \
    return PQCLEAN_NAME(set, crypto_sign_signature)(output, written, message, length, key);        \
  }                                                                                                \
  DEFINE_PQCLEAN_SIGNATURE(name, set, 48, 40 + 48, name##_sign,                                    \
                           PQCLEAN_NAME(set, crypto_sign_verify))

DEFINE_FALCON(falcon_512, FALCONPADDED512, 9);
DEFINE_FALCON(falcon_1024, FALCONPADDED1024, 10);

// In the order of src/sign/schemes.ts.
const signature *const exported_signatures[] = {&falcon_512, &falcon_1024};
