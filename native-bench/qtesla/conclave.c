#include "harness.h"
#include "research/qtesla/qtesla.h"

void enter(const harness *bench) { bench->add_signature("qTESLA-p-I", &qtesla_p_i); }
