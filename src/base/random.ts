import type { Bytes } from './bytes.js';

/** Randomness as the room and relay state machines see it, so that a simulation can supply its own. */
export type RandomBytes = (length: number) => Uint8Array;

// One call to the system's generator costs as much as a tenth of an ML-KEM operation, so bytes
// are drawn in blocks and wiped as they are handed out.
const POOL_BYTES = 4096;
// From this length on, a call of its own is quicker than copying.
const DIRECT_BYTES = 512;
let pool: Bytes | undefined;
let used = POOL_BYTES;

export function fillRandom(target: Bytes, offset: number, length: number): void {
  if (length >= DIRECT_BYTES && length <= POOL_BYTES) {
    crypto.getRandomValues(target.subarray(offset, offset + length));
    return;
  }
  pool ??= new Uint8Array(POOL_BYTES);
  for (let i = 0; i < length; i++) {
    if (used === POOL_BYTES) {
      crypto.getRandomValues(pool);
      used = 0;
    }
    target[offset + i] = pool[used] ?? 0;
    pool[used++] = 0;
  }
}

/** So that an earlier copy of this process's memory does not hold the randomness that comes next. */
export function discardRandomPool(): void {
  pool?.fill(0);
  used = POOL_BYTES;
}

export function randomBytes(length: number): Bytes {
  const bytes = new Uint8Array(length);
  fillRandom(bytes, 0, length);
  return bytes;
}
