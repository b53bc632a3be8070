#include "research/mceliece/code.h"

#include <mceliece6688128/clean/benes.c>
#include <mceliece6688128/clean/bm.c>
#include <mceliece6688128/clean/crypto_uint16.c>
#include <mceliece6688128/clean/gf.c>
#include <mceliece6688128/clean/sk_gen.c>
#include <mceliece6688128/clean/transpose.c>
#include <mceliece6688128/clean/util.c>

const mceliece_code mceliece_code_6688128 = {GFBITS, SYS_N, SYS_T, genpoly_gen, bm, apply_benes};
