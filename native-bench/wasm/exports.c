// The harness in WASM, for contenders that have only steps. bench/harness/steps.ts times them.
#include "common/export.h"
#include "harness.h"

#define MAX_STEPS 128

static step steps[MAX_STEPS];
static size_t count;
static uint32_t checksum;

static void add_step(step what) {
  if (count == MAX_STEPS) {
    __builtin_trap();
  }
  steps[count++] = what;
}

static void agree(const char *label, const void *bytes, size_t length) {
  (void)label;
  for (size_t i = 0; i < length; i++) {
    checksum = (checksum ^ ((const uint8_t *)bytes)[i]) * 16777619;
  }
}

EXPORT(size_t, steps_enter)(int part) {
  enter(&(harness){.part = part, .add_step = add_step, .agree = agree});
  return count;
}

EXPORT(uint32_t, steps_checksum)(void) { return checksum; }

EXPORT(const char *, step_benchmark)(size_t index) { return steps[index].benchmark; }

EXPORT(const char *, step_operation)(size_t index) { return steps[index].operation; }

EXPORT(void, step_run)(size_t index) {
  static size_t turn;
  steps[index].run(steps[index].subject, turn++);
}
