#include <hqc-128/clean/code.c>
#include <hqc-128/clean/fft.c>
#include <hqc-128/clean/gf.c>
#include <hqc-128/clean/hqc.c>
#include <hqc-128/clean/kem.c>
#include <hqc-128/clean/parsing.c>
#include <hqc-128/clean/reed_muller.c>
#include <hqc-128/clean/reed_solomon.c>
#include <hqc-128/clean/shake_ds.c>
#include <hqc-128/clean/shake_prng.c>
#include <hqc-128/clean/vector.c>

#define HQC_SET hqc_128
#define PQCLEAN(name) PQCLEAN_HQC128_CLEAN_##name
#include "research/hqc/upstream/set.h"
