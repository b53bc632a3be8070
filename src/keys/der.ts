// As much of DER as key files use: tags of one byte, and lengths below 2^16.
import { type Bytes, concatAll } from '../base/bytes.js';

export const INTEGER = 0x02;
export const BIT_STRING = 0x03;
export const OCTET_STRING = 0x04;
export const OBJECT_ID = 0x06;
export const SEQUENCE = 0x30;

/** An element whose contents are bytes, or further elements. */
export type Tree = readonly [tag: number, ...contents: (Uint8Array | Tree)[]];

export interface Element {
  readonly tag: number;
  /** A view of the input. */
  readonly contents: Uint8Array;
}

function lengthBytes(length: number): number[] {
  if (length < 0x80) return [length];
  return length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
}

function flatten([tag, ...contents]: Tree): Uint8Array[] {
  const parts = contents.flatMap((part) =>
    Array.isArray(part) ? flatten(part as Tree) : [part as Uint8Array],
  );
  const length = parts.reduce((total, part) => total + part.length, 0);
  return [Uint8Array.of(tag, ...lengthBytes(length)), ...parts];
}

/** Copies the contents once, so that wiping the result leaves none of them behind. */
export function encodeDer(tree: Tree): Bytes {
  return concatAll(flatten(tree));
}

/** The elements that fill `bytes` exactly, or none if they do not, or there are over `most`. */
export function splitDer(bytes: Uint8Array, most: number): Element[] {
  const elements: Element[] = [];
  for (let at = 0; at < bytes.length;) {
    const [tag = 0, first = 0, second = 0, third = 0] = bytes.subarray(at, at + 4);
    const length = first === 0x82 ? (second << 8) | third : first === 0x81 ? second : first;
    const shortest = lengthBytes(length);
    const start = at + 1 + shortest.length;
    at = start + length;
    if (shortest[0] !== first || at > bytes.length || elements.length === most) return [];
    elements.push({ tag, contents: bytes.subarray(start, at) });
  }
  return elements;
}
