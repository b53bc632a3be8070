// Follows one set's PQClean sources. It supplies what their gf2x.c would, and defines the `kem`
// named HQC_SET. PQCLEAN(name) must give a function's name in that set.
#include "research/hqc/hqc.h"
#include "research/hqc/multiply.h"

_Static_assert(PARAM_N <= HQC_MAX_N && PARAM_N % 64 != 0, "the multiplier takes this length");

void PQCLEAN(vect_mul)(uint64_t *product, const uint64_t *a, const uint64_t *b) {
  hqc_multiply(product, a, b, PARAM_N);
}

const kem HQC_SET = {
    .lengths = {.public_key = PUBLIC_KEY_BYTES,
                .secret_key = SECRET_KEY_BYTES,
                .cipher_text = CIPHERTEXT_BYTES,
                .shared_secret = SHARED_SECRET_BYTES,
                .seed = 2 * SEED_BYTES + VEC_K_SIZE_BYTES,
                .coins = VEC_K_SIZE_BYTES + SALT_SIZE_BYTES},
    .parameters = &(const hqc_parameters){PQCLEAN(crypto_kem_keypair), PQCLEAN(crypto_kem_enc),
                                          PQCLEAN(crypto_kem_dec)},
    .keygen = hqc_keygen,
    .encapsulate = hqc_encapsulate,
    .decapsulate = hqc_decapsulate,
};
