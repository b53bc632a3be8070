// NTRU Prime's hash: the first half of SHA-512, over a byte that tells its purpose and the input.
#ifndef CONCLAVE_NTRU_PRIME_HASH_H
#define CONCLAVE_NTRU_PRIME_HASH_H

#include <stddef.h>
#include <stdint.h>

#define PRIME_HASH_BYTES 32

typedef enum {
  PRIME_REJECTED_SESSION = 0,
  PRIME_SESSION = 1,
  PRIME_CONFIRMATION = 2,
  PRIME_INPUT = 3,
  PRIME_PUBLIC_KEY = 4,
  PRIME_SHORT = 5,
  PRIME_REDRAW = 255, // not in the specification
} prime_purpose;

// The input is first ‖ second. The digest may overlap either.
void prime_hash(uint8_t digest[PRIME_HASH_BYTES], prime_purpose purpose, const uint8_t *first,
                size_t first_length, const uint8_t *second, size_t second_length);

#endif
