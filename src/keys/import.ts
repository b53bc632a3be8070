import { type Bytes, decodeText, equalBytes, isBytes, wipe } from '../base/bytes.js';
import { wrongType } from '../base/checks.js';
import type { Kem, KeyPair } from '../kem/types.js';
import { checkScheme } from './algorithms.js';
import { decodePkcs8, decodeSpki } from './containers.js';
import { INTEGER, OBJECT_ID, SEQUENCE } from './der.js';
import { badKey } from './errors.js';
import { decodeJwk, parseJwk } from './jwk.js';
import { decodePem } from './pem.js';
import type { KeyData, KeyKind, KeyParts, PortableScheme } from './types.js';

// OpenSSL's `-text` makes the largest key some 32 kB, and UTF-16 doubles that.
const MAX_LENGTH = 262_144;

/** Takes out what editors, mail, shells and UTF-16 add to text, and all white space with it. */
function tidy(pasted: string): string {
  return pasted
    .replace(/[\0\p{Cf}\ufffd]/gu, '')
    .replace(/^[ \t>]+/gm, '')
    .replace(/\\{1,2}[nrt]|[\s\p{Cc}]/gu, '')
    .replaceAll('\\/', '/')
    .replace(/\p{Pd}/gu, '-');
}

function decodeDer(scheme: PortableScheme, kind: KeyKind, der: Uint8Array): KeyParts {
  return (kind === 'public' ? decodeSpki : decodePkcs8)(scheme, der);
}

function decodePasted(scheme: PortableScheme, kind: KeyKind, pasted: string): KeyParts {
  const text = tidy(pasted);
  if (text === '') throw badKey(kind, 'is empty');
  // A JWK's base 64 can spell anything, but PEM's has no colon.
  if (/kty\W{1,2}:/.test(text) || (text.includes('{') && !text.includes('-BEGIN'))) {
    return decodeJwk(scheme, kind, parseJwk(kind, text));
  }
  const der = decodePem(kind, text);
  try {
    return decodeDer(scheme, kind, der);
  } finally {
    wipe(der);
  }
}

/** Text can start with a sequence's tag, which is "0", but not go on as DER does. */
function looksLikeDer(bytes: Uint8Array): boolean {
  const [tag, length = 0, inner, , innermost] = bytes;
  return tag === SEQUENCE && (length > 0x80 || inner === INTEGER || innermost === OBJECT_ID);
}

function decode(scheme: PortableScheme, kind: KeyKind, data: unknown): KeyParts {
  checkScheme(scheme);
  if (Object.prototype.toString.call(data) === '[object ArrayBuffer]') {
    return decode(scheme, kind, new Uint8Array(data as ArrayBuffer));
  }
  if (typeof data !== 'string' && !isBytes(data)) {
    if (typeof data === 'object' && data !== null) return decodeJwk(scheme, kind, data);
    throw wrongType('data', 'text, bytes or a JWK', data);
  }
  if (data.length > MAX_LENGTH) throw badKey(kind, `is over ${MAX_LENGTH} bytes long`);
  if (typeof data === 'string') return decodePasted(scheme, kind, data);
  // Any bytes of the right length are a seed, so to take them would hide a file that was cut.
  const { seed, publicKey, secretKey } = scheme.lengths;
  try {
    return looksLikeDer(data)
      ? decodeDer(scheme, kind, data)
      : decodePasted(scheme, kind, decodeText(data));
  } catch (error) {
    if (![seed, publicKey, secretKey].includes(data.length)) throw error;
    throw badKey(kind, 'is cut short, or raw. A raw key needs no import, and keygen takes a seed');
  }
}

function checkLengths(scheme: PortableScheme, kind: KeyKind, parts: KeyParts): void {
  for (const name of ['seed', 'secretKey', 'publicKey'] as const) {
    const [length, expected] = [parts[name]?.length, scheme.lengths[name]];
    if (length !== undefined && length !== expected) {
      throw badKey(
        kind,
        `is cut short or damaged: its ${name} has ${length} bytes, not ${expected}`,
      );
    }
  }
}

/** Reads SubjectPublicKeyInfo in DER or PEM, or a JWK. The key must be of this scheme. */
export function importPublicKey(scheme: PortableScheme, data: KeyData): Bytes {
  const parts = decode(scheme, 'public', data);
  checkLengths(scheme, 'public', parts);
  const publicKey = parts.publicKey as Bytes;
  scheme.preparePublicKey(publicKey).dispose();
  return publicKey;
}

/** ML-KEM's own checks cover only the public part of an expanded key. */
function decapsulates(kem: Kem, { publicKey, secretKey }: KeyPair): boolean {
  const { cipherText, sharedSecret } = kem.encapsulate(publicKey);
  const received = kem.decapsulate(cipherText, secretKey);
  const agree = equalBytes(received, sharedSecret);
  wipe(received, sharedSecret);
  return agree;
}

function expand(scheme: PortableScheme, { seed, secretKey }: KeyParts): KeyPair & { seed?: Bytes } {
  if (seed) return { ...scheme.keygen(seed), seed };
  return { publicKey: scheme.getPublicKey(secretKey as Bytes), secretKey: secretKey as Bytes };
}

/** Reads PKCS#8 in DER or PEM, or a JWK. `seed` is absent where the data has only the expanded key. */
export function importSecretKey(scheme: PortableScheme, data: KeyData): KeyPair & { seed?: Bytes } {
  const parts = decode(scheme, 'secret', data);
  let keys: KeyPair | undefined;
  try {
    checkLengths(scheme, 'secret', parts);
    keys = expand(scheme, parts);
    const isOneKey =
      equalBytes(parts.secretKey ?? keys.secretKey, keys.secretKey) &&
      equalBytes(parts.publicKey ?? keys.publicKey, keys.publicKey) &&
      (!('decapsulate' in scheme) || decapsulates(scheme as unknown as Kem, keys));
    if (!isOneKey) throw badKey('secret', 'is damaged: its parts are not of one key');
    if (parts.seed) wipe(parts.secretKey);
    return keys;
  } catch (error) {
    wipe(parts.seed, parts.secretKey, keys?.secretKey);
    throw error;
  }
}
