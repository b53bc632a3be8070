#include "research/mceliece/code.h"

#include <mceliece6960119/clean/benes.c>
#include <mceliece6960119/clean/bm.c>
#include <mceliece6960119/clean/crypto_uint16.c>
#include <mceliece6960119/clean/gf.c>
#include <mceliece6960119/clean/sk_gen.c>
#include <mceliece6960119/clean/transpose.c>
#include <mceliece6960119/clean/util.c>

const mceliece_code mceliece_code_6960119 = {GFBITS, SYS_N, SYS_T, genpoly_gen, bm, apply_benes};
