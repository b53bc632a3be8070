// ChaCha20-Poly1305 of RFC 8439, in the core.
import { type Bytes, NO_BYTES, wipe } from '../base/bytes.js';
import { checkBytes, checkInteger } from '../base/checks.js';
import { loadedCore } from './load.js';
import type { Core } from './module.js';

export const KEY_BYTES = 32;
export const NONCE_BYTES = 12;
export const TAG_BYTES = 16;

const STACK_BYTES = 1024;
// Longer inputs pass through a window of this size, which stays in the processor's nearest cache.
const WINDOW_BYTES = 16_384;

export interface CipherInputs {
  readonly key: Uint8Array;
  readonly nonce: Uint8Array;
  readonly associated: Uint8Array;
}

/** Returns the address of a state that awaits the text. */
function begin(core: Core, { key, nonce, associated }: CipherInputs): number {
  checkBytes('key', key, KEY_BYTES);
  checkBytes('nonce', nonce, NONCE_BYTES);
  const { exports, heap } = core;
  const state = core.reserve(exports.cipher_state_length());
  exports.cipher_init(state, core.place(key), core.place(nonce));
  const window = core.reserve(Math.min(associated.length, WINDOW_BYTES));
  for (let done = 0; done < associated.length; done += WINDOW_BYTES) {
    const piece = associated.subarray(done, done + WINDOW_BYTES);
    heap.set(piece, window);
    exports.cipher_associate(state, window, piece.length);
  }
  return state;
}

function transformLong(
  core: Core,
  step: 'cipher_encrypt' | 'cipher_decrypt',
  state: number,
  input: Uint8Array,
  output: Bytes,
): void {
  const window = core.reserve(WINDOW_BYTES);
  for (let done = 0; done < input.length; done += WINDOW_BYTES) {
    const piece = input.subarray(done, done + WINDOW_BYTES);
    core.heap.set(piece, window);
    core.exports[step](state, window, piece.length);
    output.set(core.heap.subarray(window, window + piece.length), done);
  }
}

/**
 * Returns the cipher text and then its tag, in `sealed`, which may begin with the plaintext itself.
 * A key must never meet one nonce twice.
 */
export function encrypt(
  core: Core,
  inputs: CipherInputs,
  plaintext: Uint8Array,
  sealed: Bytes = new Uint8Array(plaintext.length + TAG_BYTES),
): Bytes {
  const { exports } = core;
  const { length } = plaintext;
  try {
    const state = begin(core, inputs);
    if (length <= WINDOW_BYTES) {
      const text = core.reserve(length + TAG_BYTES);
      core.heap.set(plaintext, text);
      exports.cipher_encrypt(state, text, length);
      exports.cipher_finish(state, text + length);
      sealed.set(core.heap.subarray(text, text + length + TAG_BYTES));
      return sealed;
    }
    const tag = core.reserve(TAG_BYTES);
    transformLong(core, 'cipher_encrypt', state, plaintext, sealed);
    exports.cipher_finish(state, tag);
    sealed.set(core.take(tag, TAG_BYTES), length);
    return sealed;
  } finally {
    core.release(STACK_BYTES);
  }
}

/** Returns nothing unless the tag is right. `allocate` makes the room for a long plaintext. */
export function decrypt(
  core: Core,
  inputs: CipherInputs,
  sealed: Uint8Array,
  allocate = (length: number): Bytes => new Uint8Array(length),
): Bytes | undefined {
  const { exports } = core;
  const length = sealed.length - TAG_BYTES;
  if (length < 0) return undefined;
  try {
    const state = begin(core, inputs);
    if (length <= WINDOW_BYTES) {
      const text = core.place(sealed);
      exports.cipher_decrypt(state, text, length);
      return exports.cipher_verify(state, text + length) ? core.take(text, length) : undefined;
    }
    const plaintext = allocate(length);
    transformLong(core, 'cipher_decrypt', state, sealed.subarray(0, length), plaintext);
    if (exports.cipher_verify(state, core.place(sealed.subarray(length)))) return plaintext;
    wipe(plaintext);
    return undefined;
  } finally {
    core.release(STACK_BYTES);
  }
}

function numbered(key: Uint8Array, counter: number): CipherInputs {
  // Any other number would wrap to a nonce that is in use.
  checkInteger('counter', counter, 0, 2 ** 32 - 1);
  const nonce = new Uint8Array(NONCE_BYTES);
  for (let i = 0; i < 4; i++) nonce[NONCE_BYTES - 1 - i] = counter >>> (8 * i);
  return { key, nonce, associated: NO_BYTES };
}

/** `Seal` of docs/protocol.md. A key must never seal twice under one counter. */
export function seal(
  key: Uint8Array,
  counter: number,
  plaintext: Uint8Array,
  sealed?: Bytes,
): Uint8Array {
  return encrypt(loadedCore(), numbered(key, counter), plaintext, sealed);
}

export function open(
  key: Uint8Array,
  counter: number,
  sealed: Uint8Array,
  allocate?: (length: number) => Bytes,
): Uint8Array | undefined {
  return decrypt(loadedCore(), numbered(key, counter), sealed, allocate);
}
