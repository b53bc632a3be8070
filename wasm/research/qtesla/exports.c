#include "research/qtesla/qtesla.h"

const signature *const exported_signatures[] = {&qtesla_p_i};
