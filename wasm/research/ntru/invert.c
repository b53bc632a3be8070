#include "research/gcd/invert.h"
#include "research/ntru/poly.h"

static ntru_poly phi(const ntru_parameters *set) {
  ntru_poly all_ones = {0};
  for (int i = 0; i < set->ring.n; i++) {
    all_ones.at[i] = 1;
  }
  return all_ones;
}

OUT_OF_LINE void ntru_invert_mod_2(const ntru_parameters *set, ntru_poly *inverse,
                                   const ntru_poly *p) {
  const ntru_poly modulus = phi(set);
  *inverse = *p;
  ntru_reduce_mod_phi(set, inverse);
  gcd_invert_mod_2(inverse->at, modulus.at, set->ring.n - 1);
}

OUT_OF_LINE void ntru_invert_mod_3(const ntru_parameters *set, ntru_poly *inverse,
                                   const ntru_poly *p) {
  const ntru_poly modulus = phi(set);
  *inverse = *p;
  gcd_invert_mod_3(inverse->at, modulus.at, set->ring.n - 1);
}
