// Every value, coin and tolerated error, for small moduli of each odd residue modulo 8.
#include "check.h"
#include "research/ring/reconcile.h"

#define SPAN 320
#define BYTES (SPAN / 8)

static const int64_t moduli[] = {17, 97, 251, 253, 255, 257, 315};

static int64_t values[SPAN];

// Coefficient v is v + error, modulo q.
static const int64_t *shifted(int64_t q, int64_t error) {
  for (int64_t v = 0; v < SPAN; v++) {
    values[v] = (v + error + q) % q;
  }
  return values;
}

static int bit_at(const void *bits, int64_t i) {
  return ((const uint8_t *)bits)[i / 8] >> i % 8 & 1;
}

static int64_t centred(int64_t v, int64_t q) { return (v + q / 2) % q - q / 2; }

void check_peikert(void) {
  for (size_t which = 0; which < COUNT(moduli); which++) {
    const int64_t q = moduli[which];
    int balance[2] = {0};
    uint64_t coins[2 * SPAN / 64];
    stream_read(&randomness, coins, COUNT(coins));
    for (int round = 0; round < 4; round++) {
      uint8_t key[BYTES], hint[BYTES], theirs[BYTES];
      for (size_t i = (size_t)round % 2; i < COUNT(coins); i += 2) {
        coins[i] = ~coins[i]; // four rounds meet all four pairs of coins
      }
      peikert_hint(key, hint, shifted(q, 0), SPAN, (uint64_t)q, coins);
      for (int64_t v = 0; v < q; v++) {
        int e = bit_at(&coins[v / 64 * 2], v % 64) - bit_at(&coins[v / 64 * 2 + 1], v % 64);
        int64_t quarter = 2 * ((2 * v - e + 2 * q) % (2 * q)) / q;
        CHECK(bit_at(hint, v) == quarter % 2 && bit_at(key, v) == (quarter == 1 || quarter == 2));
        balance[bit_at(hint, v)] += 2 * bit_at(key, v) - 1;
      }
      for (int64_t error = 1 - q / 8; error < q / 8; error++) {
        peikert_key(theirs, hint, shifted(q, error), SPAN, (uint64_t)q);
        CHECK(memcmp(theirs, key, BYTES) == 0);
      }
      peikert_key(theirs, hint, shifted(q, q / 8 + 2), SPAN, (uint64_t)q);
      CHECK(memcmp(theirs, key, BYTES) != 0);
    }
    CHECK(balance[0] == 0 && balance[1] == 0); // the hint says nothing of the key
  }
}

void check_parity(void) {
  for (size_t which = 0; which < COUNT(moduli); which++) {
    const int64_t q = moduli[which], tolerated = (q / 4 - 2) / 2 * 2;
    uint64_t coins[SPAN / 64];
    stream_read(&randomness, coins, COUNT(coins));
    for (int round = 0; round < 2; round++) {
      uint8_t key[BYTES], hint[BYTES], theirs[BYTES];
      for (size_t i = 0; i < COUNT(coins); i++) {
        coins[i] = ~coins[i];
      }
      parity_hint(hint, shifted(q, 0), SPAN, (uint64_t)q, coins);
      parity_key(key, hint, values, SPAN, (uint64_t)q);
      for (int64_t v = 0; v < q; v++) {
        CHECK(bit_at(hint, v) == (llabs(centred(v, q) - bit_at(coins, v)) > q / 4));
        CHECK(bit_at(key, v) == (centred(v + bit_at(hint, v) * (q / 2), q) & 1));
      }
      for (int64_t error = -tolerated; error <= tolerated; error += 2) {
        parity_key(theirs, hint, shifted(q, error), SPAN, (uint64_t)q);
        CHECK(memcmp(theirs, key, BYTES) == 0);
      }
    }
  }
}
