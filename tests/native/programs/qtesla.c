// Besides signing, holds each bound to the specification at its very edge, where random signatures
// almost never fall.
#include "research/qtesla/qtesla.h"

#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "research/qtesla/noise.h"

#define HALF_STEP (1 << (QTESLA_D - 1))

// `value` is centred on zero.
static void check_bounds(int32_t value, size_t index) {
  int32_t low = (value % (2 * HALF_STEP) + 2 * HALF_STEP) % (2 * HALF_STEP);
  low -= low > HALF_STEP ? 2 * HALF_STEP : 0;
  qtesla_poly p = {0};
  uint8_t high[QTESLA_N];
  p.at[index] = (uint32_t)(value < 0 ? value + QTESLA_Q : value);
  qtesla_round(high, &p);
  require(high[index] == (uint8_t)((value - low) / (2 * HALF_STEP)), "rounding gives [v]_M");
  require(qtesla_is_short(&p) == (abs(value) <= QTESLA_B - 554), "z is bounded by B - S");
  require(qtesla_rounds_safely(&p) ==
              (abs(value) < QTESLA_Q / 2 - 554 && abs(low) < HALF_STEP - 554),
          "w keeps E away from each edge");
}

// The h largest magnitudes are `largest` and h - 1 of `common`, and the rest are `small`.
static void check_noise(int8_t largest, int8_t common, int8_t small) {
  int8_t noise[QTESLA_N];
  memset(noise, small, sizeof noise);
  noise[QTESLA_N - 1] = largest;
  for (size_t i = 0; i < QTESLA_H - 1; i++) {
    noise[41 * i] = (int8_t)(i % 2 ? common : -common);
  }
  require(qtesla_is_small(noise) == (abs(largest) + (QTESLA_H - 1) * common <= 554),
          "the h largest magnitudes are bounded");
}

void exercise(void) {
  exercise_signature(&qtesla_p_i);

  const int32_t edges[] = {QTESLA_B - 554,  HALF_STEP - 554,     HALF_STEP,
                           HALF_STEP + 554, 7 * HALF_STEP - 554, QTESLA_Q / 2 - 554,
                           QTESLA_Q / 2 - 1};
  for (size_t i = 0; i < sizeof edges / sizeof edges[0]; i++) {
    for (int32_t value = edges[i] - 1; value <= edges[i] + 1; value++) {
      check_bounds(value, i);
      check_bounds(-value, QTESLA_N - 1 - i);
    }
  }
  // Sums of 554 and 555, and the extremes.
  const int8_t cases[][3] = {{26, 22, 22}, {27, 22, 0},      {-122, 18, -17}, {-123, 18, 1},
                             {-128, 0, 0}, {-128, 127, 127}, {50, 21, -21},   {51, 21, 20}};
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
    check_noise(cases[i][0], cases[i][1], cases[i][2]);
  }
}
