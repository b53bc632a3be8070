// How the formats name each scheme.
import { type Bytes, fromHex, toHex } from '../base/bytes.js';
import { wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import type { PortableScheme } from './types.js';

/** In DER, under 2.16.840.1.101.3.4. */
const OBJECT_IDS: Readonly<Record<string, string>> = {
  'ML-KEM-512': '608648016503040401',
  'ML-KEM-768': '608648016503040402',
  'ML-KEM-1024': '608648016503040403',
  'ML-DSA-44': '608648016503040311',
  'ML-DSA-65': '608648016503040312',
  'ML-DSA-87': '608648016503040313',
};

export function checkScheme(scheme: unknown): void {
  const { name = '', getPublicKey } = (scheme ?? {}) as { name?: string; getPublicKey?: unknown };
  if (
    typeof getPublicKey !== 'function' ||
    !(name === 'X-Wing' || Object.hasOwn(OBJECT_IDS, name))
  ) {
    throw wrongType('scheme', 'ML-KEM, X-Wing or ML-DSA, such as `await mlKem768()`', scheme);
  }
}

export function jwkNameOf({ name }: PortableScheme): string {
  return name === 'X-Wing' ? 'MLKEM768-X25519' : name;
}

export function objectIdOf({ name }: PortableScheme): Bytes {
  const id = OBJECT_IDS[name];
  if (id !== undefined) return fromHex(id);
  throw new ConclaveError('invalid-argument', `${name} keys travel only as JWK or as raw bytes`);
}

export function nameOfObjectId(id: Uint8Array): string | undefined {
  const hex = toHex(id);
  return Object.keys(OBJECT_IDS).find((name) => OBJECT_IDS[name] === hex);
}
