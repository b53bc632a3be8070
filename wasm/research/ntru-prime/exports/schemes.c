// The KEMs of the NTRU Prime module.
#include "common/export.h"
#include "research/ntru-prime/ntru_prime.h"

EXPORT(const kem *, kem_sntrup761)(void) { return &sntrup_761; }

EXPORT(const kem *, kem_ntrulpr653)(void) { return &ntrulpr_653; }

EXPORT(const kem *, kem_ntrulpr857)(void) { return &ntrulpr_857; }
