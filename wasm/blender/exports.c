#include "blender/blender.h"
#include "blender/combiner.h"
#include "common/export.h"

EXPORT(void, blend)
(uint8_t *value, const uint8_t *coefficients, uint32_t count, const uint8_t *start,
 uint32_t point) {
  blender_evaluate(value, coefficients, count, start, point);
}

EXPORT(void, combine_share)
(const combiner *scheme, uint8_t *shares, const uint8_t *secrets, const uint32_t *lengths,
 uint32_t first, uint32_t count) {
  combiner_share(scheme, shares, secrets, lengths, first, count);
}

EXPORT(void, combine_seal)
(const combiner *scheme, uint8_t *keys, uint8_t *tag, const uint8_t *shares, const uint8_t *body,
 uint32_t body_length) {
  combiner_seal(scheme, keys, tag, shares, body, body_length);
}

EXPORT(void, combine_open)
(const combiner *scheme, uint8_t *keys, const uint8_t *tag, const uint8_t *shares,
 const uint8_t *body, uint32_t body_length, const uint8_t *rejection_key) {
  combiner_open(scheme, keys, tag, shares, body, body_length, rejection_key);
}
