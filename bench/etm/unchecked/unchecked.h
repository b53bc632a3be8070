// McElieceEtM as its paper has it, without the weight and syndrome checks. It is insecure (see
// wasm/research/mceliece/etm.c), and exists only to reproduce the paper's Table 2.
#ifndef BENCH_UNCHECKED_H
#define BENCH_UNCHECKED_H

#include "research/mceliece/mceliece.h"

const kem *mceliece_unchecked(uint32_t size, mac_kind mac);

#endif
