#include "research/mceliece/code.h"

#include <mceliece8192128/clean/benes.c>
#include <mceliece8192128/clean/bm.c>
#include <mceliece8192128/clean/crypto_uint16.c>
#include <mceliece8192128/clean/gf.c>
#include <mceliece8192128/clean/sk_gen.c>
#include <mceliece8192128/clean/transpose.c>
#include <mceliece8192128/clean/util.c>

const mceliece_code mceliece_code_8192128 = {GFBITS, SYS_N, SYS_T, genpoly_gen, bm, apply_benes};
