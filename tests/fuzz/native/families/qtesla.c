#include "research/qtesla/qtesla.h"
#include "fuzz.h"

// Rounding drops the low bits of t·c, and the public key is not hashed.
void list_targets(void) { add_signature_with(&qtesla_p_i, (target){.is_malleable = true}); }
