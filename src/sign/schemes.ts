// Every signature scheme, by name. Falcon comes from a module of its own.
import { wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import type { MemoryExports, SignatureExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/signatures.js';
import { loadCore } from '../core/load.js';
import { isMlDsaName, mlDsa, type MlDsaName } from './ml-dsa.js';
import type { Signature, SignatureLike } from './types.js';
import { createSignature, type SignatureModule } from './wasm-signature.js';

// In the order of wasm/research/falcon/exports.c.
const FALCON_NAMES = ['Falcon-512', 'Falcon-1024'] as const;
const STACK_BYTES = 147_456;

type FalconName = (typeof FALCON_NAMES)[number];
export type SignatureName = MlDsaName | FalconName;

export const signatureFamily = /* @__PURE__ */ new Family<MemoryExports & SignatureExports>(builds);

export function signatureNames(): SignatureName[] {
  return ['ML-DSA-65', 'ML-DSA-44', 'ML-DSA-87', ...FALCON_NAMES];
}

export function signatureIn(module: SignatureModule, name: FalconName): Signature {
  const index = FALCON_NAMES.indexOf(name);
  return createSignature(module, { name, index, stackBytes: STACK_BYTES });
}

export async function loadSignature(name: SignatureName): Promise<Signature> {
  if (isMlDsaName(name)) return mlDsa(await loadCore(), name);
  return signatureIn(await signatureFamily.load(), name);
}

function isScheme(value: unknown): value is SignatureLike {
  const scheme = (value ?? {}) as Partial<SignatureLike>;
  const { publicKey, secretKey, signature, seed } = scheme.lengths ?? {};
  const methodTypes = [typeof scheme.keygen, typeof scheme.sign, typeof scheme.verify];
  return (
    typeof scheme.name === 'string' &&
    [publicKey, secretKey, signature, seed].every(
      (length = 0) => Number.isInteger(length) && length > 0,
    ) &&
    methodTypes.every((type) => type === 'function')
  );
}

/** Checks a caller's `signature` option, and loads the scheme if it is a name. */
export async function resolveSignature(chosen: unknown): Promise<SignatureLike> {
  if (isScheme(chosen)) return chosen;
  if (typeof chosen !== 'string') throw wrongType('signature', 'a name or a scheme', chosen);
  const names = signatureNames();
  const name = names.find((known) => known === chosen);
  if (name) return loadSignature(name);
  throw new ConclaveError('invalid-argument', `signature must be one of ${names.join(', ')}`);
}
