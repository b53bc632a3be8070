#include "research/mceliece/code.h"

#include <mceliece348864/clean/benes.c>
#include <mceliece348864/clean/bm.c>
#include <mceliece348864/clean/crypto_uint16.c>
#include <mceliece348864/clean/gf.c>
#include <mceliece348864/clean/sk_gen.c>
#include <mceliece348864/clean/transpose.c>
#include <mceliece348864/clean/util.c>

const mceliece_code mceliece_code_348864 = {GFBITS, SYS_N, SYS_T, genpoly_gen, bm, apply_benes};
