#include "research/pqclean/randombytes.h"

#include <string.h>

static struct {
  const uint8_t *next;
  size_t left;
} pending;

void pqclean_supply_randomness(const uint8_t *bytes, size_t length) {
  pending.next = bytes;
  pending.left = length;
}

void pqclean_draw_randomness(uint8_t *output, size_t length) {
  // Drawing more than was supplied would mean that PQClean has changed.
  if (length > pending.left) {
    __builtin_trap();
  }
  memcpy(output, pending.next, length);
  pending.left -= length;
  pending.next = pending.left > 0 ? pending.next + length : NULL;
}
