#include "common/secret.h"
#include "research/aes/aes.h"
#include "research/mac/carryless.h"
#include "research/mac/mac.h"
#include "vector/vector.h"

// A block as a big-endian number, low word first. GCM puts x^0 at the top bit, so this is the
// polynomial reflected, and a shift to the right multiplies by x.
typedef struct {
  uint64_t words[2];
} element;

static element load(const uint8_t block[AES_BLOCK_BYTES]) {
  uint64_t words[2];
  memcpy(words, block, sizeof words);
  return (element){{__builtin_bswap64(words[1]), __builtin_bswap64(words[0])}};
}

// sum = (sum + block) · h, modulo x^128 + x^7 + x^2 + x + 1.
OUT_OF_LINE static void absorb(element *sum, const element *h, element block) {
  const uint64_t a0 = sum->words[0] ^ block.words[0], a1 = sum->words[1] ^ block.words[1];
  uint64_t w[4], middle[2];
  carryless_64(w, a0, h->words[0]);
  carryless_64(w + 2, a1, h->words[1]);
  carryless_64(middle, a0 ^ a1, h->words[0] ^ h->words[1]);
  const uint64_t shared = w[1] ^ w[2];
  w[1] = shared ^ w[0] ^ middle[0];
  w[2] = shared ^ w[3] ^ middle[1];

  // The product of reflections has 255 bits, so it lies one place too low.
  for (int i = 3; i > 0; i--) {
    w[i] = w[i] << 1 | w[i - 1] >> 63;
  }
  w[0] <<= 1;
  for (int i = 0; i < 2; i++) {
    w[i + 2] ^= w[i] ^ w[i] >> 1 ^ w[i] >> 2 ^ w[i] >> 7;
    w[i + 1] ^= w[i] << 63 ^ w[i] << 62 ^ w[i] << 57;
  }
  *sum = (element){{w[2], w[3]}};
}

OUT_OF_LINE void gmac(uint8_t tag[16], const uint8_t key[MAC_KEY_BYTES], const uint8_t nonce[12],
                      const uint8_t *message, size_t length) {
  struct {
    aes_key cipher;
    element h, sum;
    uint8_t block[AES_BLOCK_BYTES];
  } secrets = {0};
  aes_expand_key(&secrets.cipher, key);
  aes_encrypt(&secrets.cipher, secrets.block);
  secrets.h = load(secrets.block);

  size_t done = 0;
  for (; length - done >= AES_BLOCK_BYTES; done += AES_BLOCK_BYTES) {
    absorb(&secrets.sum, &secrets.h, load(message + done));
  }
  if (done < length) {
    memset(secrets.block, 0, AES_BLOCK_BYTES);
    memcpy(secrets.block, message + done, length - done);
    absorb(&secrets.sum, &secrets.h, load(secrets.block));
  }
  absorb(&secrets.sum, &secrets.h, (element){{0, (uint64_t)length * 8}});

  memcpy(secrets.block, nonce, 12);
  memcpy(secrets.block + 12, "\0\0\0\1", 4);
  aes_encrypt(&secrets.cipher, secrets.block);
  for (size_t i = 0; i < AES_BLOCK_BYTES; i++) {
    tag[i] = secrets.block[i] ^ (uint8_t)(secrets.sum.words[1 - i / 8] >> (56 - i % 8 * 8));
  }
  secret_wipe(&secrets, sizeof secrets);
}
