import { type Bytes, copyOf, wipe } from '../base/bytes.js';
import { checkBytes } from '../base/checks.js';
import type { MlKemExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/mlkem.js';
import { coreIfPreferred, loadCore } from '../core/load.js';
import type { Core, WasmModule } from '../core/module.js';
import type { Kem, StandardKem } from './types.js';
import { createKem } from './wasm-kem.js';

const DESCRIPTORS = {
  'X-Wing': 'kem_xwing',
  'ML-KEM-512': 'kem_mlkem_512',
  'ML-KEM-768': 'kem_mlkem_768',
  'ML-KEM-1024': 'kem_mlkem_1024',
} as const;
// Wiping much more than a call uses would empty the processor's nearest cache.
const STACK_BYTES = {
  'X-Wing': 32_768,
  'ML-KEM-512': 18_432,
  'ML-KEM-768': 21_504,
  'ML-KEM-1024': 26_624,
};

export const mlKemFamily = /* @__PURE__ */ new Family<MlKemExports>(builds);

export type StandardKemName = keyof typeof DESCRIPTORS;

export function standardKemNames(): StandardKemName[] {
  return Object.keys(DESCRIPTORS) as StandardKemName[];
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

function kemAt(
  module: WasmModule<MlKemExports>,
  name: StandardKemName,
  descriptor: number,
): StandardKem {
  const spec = { name, descriptor, stackBytes: STACK_BYTES[name], returnsSeed: true };
  const getPublicKey = (secretKey: Uint8Array): Bytes => publicKeyOf(kem, secretKey);
  const kem = createKem(module, spec, { getPublicKey }) as StandardKem;
  return kem;
}

export function standardKem(core: Core, name: StandardKemName): StandardKem {
  return kemAt(core, name, core.exports[DESCRIPTORS[name]]());
}

async function loadMlKem(name: Exclude<StandardKemName, 'X-Wing'>): Promise<StandardKem> {
  const module = await (coreIfPreferred() ?? mlKemFamily.load());
  return kemAt(module, name, module.exports[DESCRIPTORS[name]]());
}

/** ML-KEM-512 of FIPS 203. */
export function mlKem512(): Promise<StandardKem> {
  return loadMlKem('ML-KEM-512');
}

/** ML-KEM-768 of FIPS 203. */
export function mlKem768(): Promise<StandardKem> {
  return loadMlKem('ML-KEM-768');
}

/** ML-KEM-1024 of FIPS 203. */
export function mlKem1024(): Promise<StandardKem> {
  return loadMlKem('ML-KEM-1024');
}

/** X-Wing, the hybrid of ML-KEM-768 and X25519. */
export async function xWing(): Promise<StandardKem> {
  return standardKem(await loadCore(), 'X-Wing');
}
