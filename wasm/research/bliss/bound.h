// The key bound, without which the rejection step would not hide the key.
#ifndef CONCLAVE_BLISS_BOUND_H
#define CONCLAVE_BLISS_BOUND_H

#include "research/bliss/poly.h"

// All ones if ‖s·c‖² may exceed the set's bound for some challenge c. Entry k of `correlation` is
// ⟨s, x^k·s⟩, so the key's Gram matrix has entry |i - j| of it at (i, j). The paper's N_κ, the sum
// of the κ largest of the rows' sums of their κ largest entries, is what is held to the bound.
uint32_t bliss_mask_if_over_bound(const bliss_set *set, const bliss_poly *correlation);

#endif
