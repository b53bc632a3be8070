// Large buffers for passing use. V8 collects its whole heap for every few dozen megabytes of fresh
// ones, which would cost a stream more than its cipher does.
import { type Bytes, wipe } from '../base/bytes.js';

const LEAST_BYTES = 16 * 1024;
const MAX_KEPT_BYTES = 2 * 1024 * 1024;

/** Oldest first. They hold only zeros. */
const spares: ArrayBuffer[] = [];
const lent = /* @__PURE__ */ new WeakSet<ArrayBufferLike>();
let keptBytes = 0;

/** Zeros, which may be a view of a buffer up to twice as long. They need not be given back. */
export function borrow(length: number): Bytes {
  if (length < LEAST_BYTES) return new Uint8Array(length);
  const index = spares.findIndex((it) => it.byteLength >= length && it.byteLength <= 2 * length);
  const [spare] = index < 0 ? [] : spares.splice(index, 1);
  keptBytes -= spare?.byteLength ?? 0;
  const buffer = spare ?? new ArrayBuffer(length);
  lent.add(buffer);
  return new Uint8Array(buffer, 0, length);
}

export function isBorrowed(bytes: Uint8Array): bytes is Bytes {
  // Asking a short array for its buffer is slow.
  return bytes.length >= LEAST_BYTES && lent.has(bytes.buffer);
}

/** Wipes what `borrow` gave, of which no view may be used again. Other bytes are left alone. */
export function giveBack(bytes: Uint8Array): void {
  if (!isBorrowed(bytes)) return;
  wipe(bytes);
  lent.delete(bytes.buffer);
  spares.push(bytes.buffer);
  keptBytes += bytes.buffer.byteLength;
  while (keptBytes > MAX_KEPT_BYTES) keptBytes -= spares.shift()?.byteLength ?? 0;
}
