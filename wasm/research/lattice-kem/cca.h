// NewHope under the Fujisaki-Okamoto transform, with implicit rejection, for long-term keys.
//
//   public key   NewHope's, under the set's fixed `a`
//   secret key   NewHope's, the public key, and the public key's hash
//   coins        ρ, and the shared secret K
//   cipher text  NewHope's, whose coins and shared secret ν follow from all of the above;
//                ν xor ρ; and hash(ρ) xor K
#ifndef CONCLAVE_LATTICE_CCA_H
#define CONCLAVE_LATTICE_CCA_H

#include "research/lattice-kem/cpa.h"

kem cca_kem(const lattice_set *set);

#endif
