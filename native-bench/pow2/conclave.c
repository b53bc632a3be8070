// This project's Saber and NTRU, with whichever back end the compiler's flags choose.
#include "contender.h"
#include "research/ntru/ntru.h"
#include "research/saber/saber.h"
#include "vector/vector.h"

const pow2_contender CONTENDER = {
    .name = VEC_BLOCKS == 2 ? "pq-conclave, native AVX2" : "pq-conclave, native portable",
    .sets = {&saber_light, &saber_standard, &saber_fire, &ntru_hps_2048_509, &ntru_hps_2048_677,
             &ntru_hps_4096_821, &ntru_hrss_701},
};
