// The parts of memory that src/core fills before a call and wipes after it.
#include <stdint.h>

#include "common/export.h"
#include "kem/kem.h"

// Holds the commitments and openings of 1,024 members at once. A family with large keys sets more.
#ifndef SCRATCH_BYTES
#define SCRATCH_BYTES (128 * 1024)
#endif

// Placed by the linker. The stack grows down from here.
extern uint8_t __stack_high;

static _Alignas(KEM_PREPARED_ALIGNMENT) uint8_t scratch[SCRATCH_BYTES];

EXPORT(uint8_t *, scratch_start)(void) { return scratch; }

EXPORT(uint32_t, scratch_length)(void) { return SCRATCH_BYTES; }

EXPORT(uint8_t *, stack_end)(void) { return &__stack_high; }
