// Between integers and their transforms modulo each of a ring's primes.
#ifndef CONCLAVE_RING_RESIDUES_H
#define CONCLAVE_RING_RESIDUES_H

#include "research/ring/ring.h"

// Fills in the constants that residues_recombine needs.
void residues_init(ring *r);

// What a transform is multiplied by, which costs nothing here.
#define RESIDUES_PLAIN UINT64_C(1)
#define RESIDUES_MONTGOMERY (UINT64_C(1) << 32)

void residues_transform(const ring *r, uint32_t *residues, const ring_integers *integers,
                        uint64_t multiple);

// Takes the integers nearest to zero that have these transforms, and reduces them to [0, q).
// It overwrites `residues`.
void residues_recombine(const ring *r, ring_integers *coefficients, uint32_t *residues);

#endif
