import { required } from './globals.js';

/** Bytes that own an ordinary buffer, as WebCrypto and WebSocket require. */
export type Bytes = Uint8Array<ArrayBuffer>;

export const NO_BYTES: Bytes = /* @__PURE__ */ new Uint8Array(0);

/** Accepts arrays from other realms too, such as frames and test sandboxes. */
export function isBytes(value: unknown): value is Uint8Array {
  return (
    value instanceof Uint8Array ||
    (ArrayBuffer.isView(value) && Object.prototype.toString.call(value) === '[object Uint8Array]')
  );
}

/** Always copies, which `slice` on a Node Buffer does not. */
export function copyOf(bytes: Uint8Array): Bytes {
  return new Uint8Array(bytes);
}

export function concat(...parts: readonly Uint8Array[]): Bytes {
  return concatAll(parts);
}

/** For a list whose length a peer decides, which as arguments could overflow the stack. */
export function concatAll(parts: readonly Uint8Array[]): Bytes {
  const joined = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** A view of one item in a row of items that are `width` bytes each. */
export function itemAt(row: Uint8Array, width: number, index: number): Uint8Array {
  return row.subarray(index * width, (index + 1) * width);
}

export function wipe(...secrets: readonly (Uint8Array | undefined)[]): void {
  for (const secret of secrets) secret?.fill(0);
}

/** Takes a time that depends on the lengths alone. */
export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  let difference = 0;
  for (let i = 0; i < a.length; i++) difference |= (a[i] ?? 0) ^ (b[i] ?? 0);
  return difference === 0;
}

export function uint32(value: number): Bytes {
  // `Uint8Array.of` takes ten times as long.
  const bytes = new Uint8Array(4);
  for (let i = 0; i < 4; i++) bytes[i] = value >>> (24 - 8 * i);
  return bytes;
}

let encoder: TextEncoder | undefined;
let decoder: TextDecoder | undefined;

export function encodeText(text: string): Bytes {
  return (encoder ??= new (required('TextEncoder'))()).encode(text);
}

/** For constants, which are made at import, when there may be no `TextEncoder`. */
export function ascii(text: string): Bytes {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

export function decodeText(bytes: Uint8Array): string {
  // A leading byte order mark is part of what the sender wrote.
  return (decoder ??= new (required('TextDecoder'))('utf-8', { ignoreBOM: true })).decode(bytes);
}

/** For public values only. */
export function toHex(bytes: Uint8Array): string {
  const digits = new Array<number>(2 * bytes.length);
  for (let i = 0; i < digits.length; i++) {
    const value = ((bytes[i >> 1] ?? 0) >> (i & 1 ? 0 : 4)) & 15;
    digits[i] = value + (value < 10 ? 48 : 87);
  }
  return decodeText(new Uint8Array(digits));
}

/** For public values that are known to be hexadecimal. */
export function fromHex(hex: string): Bytes {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
