#include "common/export.h"
#include "research/hqc/hqc.h"

EXPORT(const kem *, kem_hqc_128)(void) { return &hqc_128; }

EXPORT(const kem *, kem_hqc_192)(void) { return &hqc_192; }

EXPORT(const kem *, kem_hqc_256)(void) { return &hqc_256; }
