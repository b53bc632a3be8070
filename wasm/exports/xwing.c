#include "xwing/xwing.h"
#include "common/export.h"
#include "x25519/x25519.h"

EXPORT(const kem *, kem_xwing)(void) { return &xwing; }

// X25519 alone is exported so that RFC 7748's vectors can test the shipped bytes.
EXPORT(void, x25519_multiply)(uint8_t *product, const uint8_t *scalar, const uint8_t *point) {
  x25519(product, scalar, point);
}

EXPORT(void, x25519_multiply_base)(uint8_t *product, const uint8_t *scalar) {
  x25519_base(product, scalar);
}
