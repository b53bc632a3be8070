// The incremental SHAKE calls that PQClean makes, over our sponge and without a heap.
#ifndef CONCLAVE_PQCLEAN_FIPS202_H
#define CONCLAVE_PQCLEAN_FIPS202_H

#include "common/secret.h"
#include "keccak/sha3.h"

typedef sponge shake128incctx;
typedef sponge shake256incctx;

#define shake128_inc_init(state) sponge_init(state, SHAKE128_RATE)
#define shake128_inc_absorb(state, input, length) sponge_absorb(state, input, length)
#define shake128_inc_finalize(state) sponge_finish(state, SHAKE_SUFFIX)
#define shake128_inc_squeeze(output, length, state) sponge_squeeze(state, output, length)
#define shake128_inc_ctx_release(state) secret_wipe(state, sizeof(sponge))

#define shake256_inc_init(state) sponge_init(state, SHAKE256_RATE)
#define shake256_inc_absorb(state, input, length) sponge_absorb(state, input, length)
#define shake256_inc_finalize(state) sponge_finish(state, SHAKE_SUFFIX)
#define shake256_inc_squeeze(output, length, state) sponge_squeeze(state, output, length)
#define shake256_inc_ctx_release(state) secret_wipe(state, sizeof(sponge))

#endif
