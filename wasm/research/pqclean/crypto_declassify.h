// Lets the constant-time test see where PQClean makes a value public.
#ifndef CONCLAVE_PQCLEAN_CRYPTO_DECLASSIFY_H
#define CONCLAVE_PQCLEAN_CRYPTO_DECLASSIFY_H

#include "common/secret.h"

#define crypto_declassify secret_declassify

#endif
