// The NTT's roots of unity. Their tables are filled at load, since they would add 1 kB to the
// download.
#ifndef CONCLAVE_MLKEM_ZETAS_H
#define CONCLAVE_MLKEM_ZETAS_H

#include <stdint.h>

// 17^BitRev7(i) mod q, the table of FIPS 203's Appendix A. It is slow, and i must be public.
int16_t mlkem_zeta(int i);

#endif
