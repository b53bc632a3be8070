// PQClean's source of randomness: here, the seed or coins of the call in progress. So calls into
// PQClean are not re-entrant.
#ifndef CONCLAVE_PQCLEAN_RANDOMBYTES_H
#define CONCLAVE_PQCLEAN_RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

// Keeps only the address, so that no secret is in static memory.
void pqclean_supply_randomness(const uint8_t *bytes, size_t length);
void pqclean_draw_randomness(uint8_t *output, size_t length);

#define randombytes pqclean_draw_randomness

#endif
