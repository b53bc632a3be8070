#include <hqc-192/clean/code.c>
#include <hqc-192/clean/fft.c>
#include <hqc-192/clean/gf.c>
#include <hqc-192/clean/hqc.c>
#include <hqc-192/clean/kem.c>
#include <hqc-192/clean/parsing.c>
#include <hqc-192/clean/reed_muller.c>
#include <hqc-192/clean/reed_solomon.c>
#include <hqc-192/clean/shake_ds.c>
#include <hqc-192/clean/shake_prng.c>
#include <hqc-192/clean/vector.c>

#define HQC_SET hqc_192
#define PQCLEAN(name) PQCLEAN_HQC192_CLEAN_##name
#include "research/hqc/upstream/set.h"
