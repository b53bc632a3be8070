#include "common/export.h"
#include "unchecked.h"

EXPORT(const kem *, kem_mceliece_unchecked)(uint32_t size, mac_kind mac) {
  return mceliece_unchecked(size, mac);
}
