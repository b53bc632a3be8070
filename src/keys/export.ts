import { type Bytes, equalBytes, wipe } from '../base/bytes.js';
import { checkBytes, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { checkScheme } from './algorithms.js';
import { encodePkcs8, encodeSpki } from './containers.js';
import { badKey } from './errors.js';
import { encodeJwk } from './jwk.js';
import { encodePem } from './pem.js';
import type { Jwk, PortableScheme } from './types.js';

/** The result of `keygen()` or of `importSecretKey`, or either part of it. */
type Secrets =
  | { seed: Uint8Array; secretKey?: Uint8Array | undefined }
  | { seed?: Uint8Array | undefined; secretKey: Uint8Array };

function checkFormat(format: string, formats: readonly string[]): void {
  if (!formats.includes(format)) {
    throw new ConclaveError('invalid-argument', `format must be one of ${formats.join(', ')}`);
  }
}

/** Gives a public key as SubjectPublicKeyInfo in DER or PEM, or as a JWK. */
export function exportPublicKey(
  scheme: PortableScheme,
  publicKey: Uint8Array,
  format: 'spki',
): Bytes;
export function exportPublicKey(
  scheme: PortableScheme,
  publicKey: Uint8Array,
  format: 'pem',
): string;
export function exportPublicKey(scheme: PortableScheme, publicKey: Uint8Array, format: 'jwk'): Jwk;
export function exportPublicKey(
  scheme: PortableScheme,
  publicKey: Uint8Array,
  format: string,
): Bytes | string | Jwk {
  checkScheme(scheme);
  checkFormat(format, ['spki', 'pem', 'jwk']);
  scheme.preparePublicKey(publicKey).dispose();
  if (format === 'jwk') return encodeJwk(scheme, publicKey);
  const der = encodeSpki(scheme, publicKey);
  return format === 'pem' ? encodePem('public', der) : der;
}

/** Also checks that the seed is the key's: one that has been wiped would give another key. */
function publicKeyOf(scheme: PortableScheme, { seed, secretKey }: Secrets): Bytes {
  if (seed === undefined) return scheme.getPublicKey(secretKey as Uint8Array);
  if (secretKey !== undefined) checkBytes('secretKey', secretKey, scheme.lengths.secretKey);
  const pair = scheme.keygen(seed);
  const agree = equalBytes(pair.secretKey, secretKey ?? pair.secretKey);
  wipe(pair.secretKey);
  if (!agree) throw badKey('secret', 'does not come from its seed');
  return pair.publicKey;
}

/**
 * Gives a secret key as PKCS#8 in DER or PEM, or as a JWK. Without its seed a key has no JWK, and
 * its PKCS#8 is the expanded form, which OpenSSL reads and WebCrypto does not.
 */
export function exportSecretKey(scheme: PortableScheme, keys: Secrets, format: 'pkcs8'): Bytes;
export function exportSecretKey(scheme: PortableScheme, keys: Secrets, format: 'pem'): string;
export function exportSecretKey(scheme: PortableScheme, keys: Secrets, format: 'jwk'): Jwk;
export function exportSecretKey(
  scheme: PortableScheme,
  keys: Secrets,
  format: string,
): Bytes | string | Jwk {
  checkScheme(scheme);
  checkFormat(format, ['pkcs8', 'pem', 'jwk']);
  const { seed, secretKey = seed } = (keys as Partial<Secrets> | null | undefined) ?? {};
  if (!secretKey) throw wrongType('keys', 'an object with a seed or a secretKey', keys);
  const publicKey = publicKeyOf(scheme, keys);
  if (format === 'jwk') {
    // X-Wing's secret key is its seed.
    if (!seed && scheme.name !== 'X-Wing') {
      throw new ConclaveError('invalid-argument', 'A JWK needs the seed that keygen() returned');
    }
    return encodeJwk(scheme, publicKey, seed ?? secretKey);
  }
  const der = encodePkcs8(scheme, { seed, secretKey });
  if (format === 'pkcs8') return der;
  const pem = encodePem('secret', der);
  wipe(der);
  return pem;
}
