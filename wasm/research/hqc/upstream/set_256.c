#include <hqc-256/clean/code.c>
#include <hqc-256/clean/fft.c>
#include <hqc-256/clean/gf.c>
#include <hqc-256/clean/hqc.c>
#include <hqc-256/clean/kem.c>
#include <hqc-256/clean/parsing.c>
#include <hqc-256/clean/reed_muller.c>
#include <hqc-256/clean/reed_solomon.c>
#include <hqc-256/clean/shake_ds.c>
#include <hqc-256/clean/shake_prng.c>
#include <hqc-256/clean/vector.c>

#define HQC_SET hqc_256
#define PQCLEAN(name) PQCLEAN_HQC256_CLEAN_##name
#include "research/hqc/upstream/set.h"
