import { type Bytes, fromHex, toHex } from '../base/bytes.js';
import { ConclaveError } from '../base/errors.js';
import { hash } from '../core/hash.js';
import { appendChecksum, CHECKSUM_BYTES, endsInChecksum } from './checksum.js';
import { tidyPasted } from './text-form.js';

export const FINGERPRINT_BYTES = 32;
const DIGITS = 2 * (FINGERPRINT_BYTES + CHECKSUM_BYTES);

/** Built from a digest of each key, so that either key can be checked without the other. */
export function computeFingerprint(
  keyType: Uint8Array,
  kemKeyDigest: Uint8Array,
  signingKeyDigest: Uint8Array,
): Bytes {
  return hash('fingerprint', [keyType, kemKeyDigest, signingKeyDigest], FINGERPRINT_BYTES);
}

export function signingKeyDigest(publicKey: Uint8Array): Bytes {
  return hash('signing key', [publicKey]);
}

export function formatFingerprint(fingerprint: Uint8Array): string {
  return toHex(appendChecksum(fingerprint));
}

/** Takes either case, with or without separators, alone or as the end of a URL. */
export function parseFingerprint(pasted: unknown, name = 'fingerprint'): Bytes {
  const fail = (problem: string): ConclaveError =>
    new ConclaveError('invalid-fingerprint', `The ${name} ${problem}`);
  const text = tidyPasted(name, pasted);
  const start = Math.max(...['#', '/', '='].map((mark) => text.lastIndexOf(mark))) + 1;
  const digits = text.slice(start).replace(/%3a|[-:._,;"'`<>‘’“”]/g, '');
  if (/[^0-9a-f]/.test(digits)) throw fail('is mistyped: it may hold only 0 to 9 and a to f');
  if (digits.length !== DIGITS) {
    const problem = digits.length < DIGITS ? 'is cut short' : 'is too long';
    throw fail(`${problem}: it has ${digits.length} digits, not ${DIGITS}`);
  }
  const checked = fromHex(digits);
  if (!endsInChecksum(checked)) throw fail('is mistyped: its checksum does not match');
  return checked.slice(0, FINGERPRINT_BYTES);
}
