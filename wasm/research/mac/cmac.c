#include "common/secret.h"
#include "research/aes/aes.h"
#include "research/mac/mac.h"
#include "vector/vector.h"

// Multiplies by x modulo x^128 + x^7 + x^2 + x + 1 (section 6.1).
static void double_block(uint8_t block[AES_BLOCK_BYTES]) {
  const uint32_t overflow = secret_mask_if_nonzero(block[0] >> 7);
  for (size_t i = 0; i + 1 < AES_BLOCK_BYTES; i++) {
    block[i] = (uint8_t)(block[i] << 1 | block[i + 1] >> 7);
  }
  block[AES_BLOCK_BYTES - 1] = (uint8_t)(block[AES_BLOCK_BYTES - 1] << 1 ^ (overflow & 0x87));
}

static void add_bytes(uint8_t *restrict to, const uint8_t *restrict from, size_t length) {
  for (size_t i = 0; i < length; i++) {
    to[i] ^= from[i];
  }
}

OUT_OF_LINE void cmac(uint8_t tag[16], const uint8_t key[MAC_KEY_BYTES], const uint8_t *message,
                      size_t length) {
  struct {
    aes_key cipher;
    uint8_t subkey[AES_BLOCK_BYTES];
    uint8_t chain[AES_BLOCK_BYTES];
  } secrets = {0};
  aes_expand_key(&secrets.cipher, key);
  aes_encrypt(&secrets.cipher, secrets.subkey);
  double_block(secrets.subkey);

  for (; length > AES_BLOCK_BYTES; message += AES_BLOCK_BYTES, length -= AES_BLOCK_BYTES) {
    add_bytes(secrets.chain, message, AES_BLOCK_BYTES);
    aes_encrypt(&secrets.cipher, secrets.chain);
  }
  add_bytes(secrets.chain, message, length);
  if (length < AES_BLOCK_BYTES) {
    secrets.chain[length] ^= 0x80;
    double_block(secrets.subkey);
  }
  add_bytes(secrets.chain, secrets.subkey, AES_BLOCK_BYTES);
  aes_encrypt(&secrets.cipher, secrets.chain);
  memcpy(tag, secrets.chain, AES_BLOCK_BYTES);
  secret_wipe(&secrets, sizeof secrets);
}
