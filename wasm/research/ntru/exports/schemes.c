// The KEMs of the NTRU module.
#include "common/export.h"
#include "research/ntru/ntru.h"

EXPORT(const kem *, kem_hps_2048_509)(void) { return &ntru_hps_2048_509; }

EXPORT(const kem *, kem_hps_2048_677)(void) { return &ntru_hps_2048_677; }

EXPORT(const kem *, kem_hps_4096_821)(void) { return &ntru_hps_4096_821; }

EXPORT(const kem *, kem_hrss_701)(void) { return &ntru_hrss_701; }
