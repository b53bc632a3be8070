// Lower-case base 32 of RFC 4648, without padding. Secrets pass through here, so characters are
// computed and never looked up.
import { type Bytes, decodeText, wipe } from '../base/bytes.js';

const LETTER_A = 97;
// 'a' + 26 - '2': what takes the 27th letter to the first digit.
const LETTERS_TO_DIGITS = 73;

export function base32Length(byteLength: number): number {
  return Math.ceil((byteLength * 8) / 5);
}

export function encodeBase32(bytes: Uint8Array): string {
  const characters = new Uint8Array(base32Length(bytes.length)).map((_, i) => {
    const first = (i * 5) >> 3;
    const pair = ((bytes[first] ?? 0) << 8) | (bytes[first + 1] ?? 0);
    const value = (pair >> (11 - ((i * 5) & 7))) & 31;
    return LETTER_A + value - (((25 - value) >> 8) & LETTERS_TO_DIGITS);
  });
  const text = decodeText(characters);
  wipe(characters);
  return text;
}

/** `text` holds only a to z and 2 to 7. Bits short of a whole byte are dropped. */
export function decodeBase32(text: string): Bytes {
  const bytes = new Uint8Array((text.length * 5) >> 3);
  let buffer = 0;
  let bits = 0;
  let filled = 0;
  for (let i = 0; i < text.length; i++) {
    const offset = text.charCodeAt(i) - LETTER_A;
    buffer = ((buffer << 5) | (offset + ((offset >> 8) & LETTERS_TO_DIGITS))) & 0xfff;
    bits += 5;
    if (bits >= 8) bytes[filled++] = buffer >> (bits -= 8);
  }
  return bytes;
}
