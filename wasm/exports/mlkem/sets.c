// For the core, and for the module that holds ML-KEM alone.
#include "common/export.h"
#include "mlkem/mlkem.h"

EXPORT(const kem *, kem_mlkem_512)(void) { return &mlkem_512; }

EXPORT(const kem *, kem_mlkem_768)(void) { return &mlkem_768; }

EXPORT(const kem *, kem_mlkem_1024)(void) { return &mlkem_1024; }
