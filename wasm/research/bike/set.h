// What tells BIKE's parameter sets apart.
#ifndef CONCLAVE_BIKE_SET_H
#define CONCLAVE_BIKE_SET_H

#include <stdint.h>

#define BIKE_MAX_R 40973
#define BIKE_MAX_KEY_WEIGHT 137
#define BIKE_MAX_ERROR_WEIGHT 264

// The unit of a threshold's coefficients is 10^-8.
#define BIKE_THRESHOLD_SCALE 100000000

typedef struct {
  // A prime of which 2 is a primitive root.
  uint32_t r;
  // d, of each of h0 and h1, and t, of e0 and e1 together.
  uint32_t key_weight, error_weight;
  // The decoder's threshold is base + slope·|syndrome|, rounded down.
  uint32_t threshold_base, threshold_slope;
} bike_set;

#endif
