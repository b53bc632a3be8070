// The driver for `npm test`: a few seeded edits of each target, under the harness's own main.
#include "fuzz.h"

// Time goes with size. Keys of a megabyte take seconds to make, and are left to libFuzzer.
static size_t inputs_for(const target *chosen) {
  const size_t length = chosen->lengths[0];
  return length > 1000000 ? 0 : length > 9000 || chosen->is_slow ? PARTS : 4 * PARTS;
}

void exercise(void) {
  list_targets();
  for (uint8_t index = 0; index < target_count(); index++) {
    for (uint8_t part = 0; part < inputs_for(target_at(index)); part++) {
      uint8_t input[1 + EDIT_BYTES] = {index, part};
      fill_public(input + 2, sizeof input - 2);
      run_input(input, sizeof input);
    }
  }
}
