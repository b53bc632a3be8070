// The core's cipher and hash in the shapes of the `hpke` package, whose own need a WebCrypto that
// few runtimes have.
import type { AEAD, KDF } from 'hpke';
import { ConclaveError } from '../base/errors.js';
import { decrypt, encrypt, KEY_BYTES, NONCE_BYTES, TAG_BYTES } from '../core/aead.js';
import { loadCore } from '../core/load.js';
import { SHAKE256, sponge } from '../core/sha3.js';

/** ChaCha20-Poly1305, as the third argument of `hpke`'s `CipherSuite`. */
export function hpkeChaCha20Poly1305(): AEAD {
  return {
    id: 0x0003,
    type: 'AEAD',
    name: 'ChaCha20Poly1305',
    Nk: KEY_BYTES,
    Nn: NONCE_BYTES,
    Nt: TAG_BYTES,
    Seal: async (key, nonce, associated, plaintext) =>
      encrypt(await loadCore(), { key, nonce, associated }, plaintext),
    async Open(key, nonce, associated, sealed): Promise<Uint8Array> {
      const plaintext = decrypt(await loadCore(), { key, nonce, associated }, sealed);
      if (!plaintext) throw new ConclaveError('bad-message', 'The cipher text is not authentic');
      return plaintext;
    },
  };
}

function twoStages(): Promise<never> {
  return Promise.reject(new ConclaveError('invalid-argument', 'SHAKE256 has only Derive'));
}

/** SHAKE256, as the second argument of `hpke`'s `CipherSuite`. */
export function hpkeShake256(): KDF {
  return {
    id: 0x0011,
    type: 'KDF',
    name: 'SHAKE256',
    Nh: 64,
    stages: 1,
    Derive: async (input, length) => sponge(await loadCore(), SHAKE256, [input], length),
    Extract: twoStages,
    Expand: twoStages,
  };
}
