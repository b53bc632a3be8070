#include "research/mceliece/code.h"

#include <mceliece460896/clean/benes.c>
#include <mceliece460896/clean/bm.c>
#include <mceliece460896/clean/crypto_uint16.c>
#include <mceliece460896/clean/gf.c>
#include <mceliece460896/clean/sk_gen.c>
#include <mceliece460896/clean/transpose.c>
#include <mceliece460896/clean/util.c>

const mceliece_code mceliece_code_460896 = {GFBITS, SYS_N, SYS_T, genpoly_gen, bm, apply_benes};
