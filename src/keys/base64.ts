import type { Bytes } from '../base/bytes.js';

/** For no more than a key's worth of bytes. */
export function encodeBase64(bytes: Uint8Array): string {
  return btoa(String.fromCharCode(...bytes));
}

export function encodeBase64Url(bytes: Uint8Array): string {
  return encodeBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Takes either alphabet, padded or not, and gives nothing for other text. */
export function decodeBase64(text: string): Bytes | undefined {
  try {
    const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
    return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  } catch {
    return undefined;
  }
}
