import { type Bytes, copyOf, wipe } from '../base/bytes.js';
import { checkBytes } from '../base/checks.js';
import { loadCore } from '../core/load.js';
import type { Core } from '../core/module.js';
import type { Kem, StandardKem } from './types.js';
import { createKem } from './wasm-kem.js';

const KEMS = {
  'X-Wing': { descriptor: 'kem_xwing', stackBytes: 32_768 },
  'ML-KEM-512': { descriptor: 'kem_mlkem_512', stackBytes: 32_768 },
  'ML-KEM-768': { descriptor: 'kem_mlkem_768', stackBytes: 32_768 },
  'ML-KEM-1024': { descriptor: 'kem_mlkem_1024', stackBytes: 32_768 },
} as const;

export type StandardKemName = keyof typeof KEMS;

export function standardKemNames(): StandardKemName[] {
  return Object.keys(KEMS) as StandardKemName[];
}

function publicKeyOf(kem: Kem, secretKey: Uint8Array): Bytes {
  if (kem.name === 'X-Wing') {
    checkBytes('secretKey', secretKey, kem.lengths.secretKey);
    const pair = kem.keygen(secretKey);
    wipe(pair.secretKey);
    return pair.publicKey;
  }
  // ML-KEM's secret key ends in the public key, its hash and 32 more bytes. Preparing checks the hash.
  kem.prepareSecretKey(secretKey).dispose();
  return copyOf(secretKey.subarray(-64 - kem.lengths.publicKey, -64));
}

export function standardKem(core: Core, name: StandardKemName): StandardKem {
  const { descriptor, stackBytes } = KEMS[name];
  const spec = { name, descriptor: core.exports[descriptor](), stackBytes, returnsSeed: true };
  const getPublicKey = (secretKey: Uint8Array): Bytes => publicKeyOf(kem, secretKey);
  const kem = createKem(core, spec, { getPublicKey }) as StandardKem;
  return kem;
}

/** ML-KEM-512 of FIPS 203. */
export async function mlKem512(): Promise<StandardKem> {
  return standardKem(await loadCore(), 'ML-KEM-512');
}

/** ML-KEM-768 of FIPS 203. */
export async function mlKem768(): Promise<StandardKem> {
  return standardKem(await loadCore(), 'ML-KEM-768');
}

/** ML-KEM-1024 of FIPS 203. */
export async function mlKem1024(): Promise<StandardKem> {
  return standardKem(await loadCore(), 'ML-KEM-1024');
}

/** X-Wing, the hybrid of ML-KEM-768 and X25519. */
export async function xWing(): Promise<StandardKem> {
  return standardKem(await loadCore(), 'X-Wing');
}
