#include "common/export.h"
#include "research/bike/bike.h"

EXPORT(const kem *, kem_bike_l1)(void) { return &bike_l1; }

EXPORT(const kem *, kem_bike_l5)(void) { return &bike_l5; }
