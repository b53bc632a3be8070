import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { type Bytes, uint32 } from '../base/bytes.js';

export const TAG_BYTES = 16;
const NONCE_BYTES = 12;

function nonceOf(counter: number): Bytes {
  const nonce = new Uint8Array(NONCE_BYTES);
  nonce.set(uint32(counter), NONCE_BYTES - 4);
  return nonce;
}

/** ChaCha20-Poly1305. A key must never seal twice under one counter. */
export function seal(key: Uint8Array, counter: number, plaintext: Uint8Array): Uint8Array {
  return chacha20poly1305(key, nonceOf(counter)).encrypt(plaintext);
}

export function open(key: Uint8Array, counter: number, sealed: Uint8Array): Uint8Array | undefined {
  try {
    return chacha20poly1305(key, nonceOf(counter)).decrypt(sealed);
  } catch {
    return undefined;
  }
}
