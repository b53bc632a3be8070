import { Family } from '../../core/family.js';
import { builds } from '../../core/generated/bliss.js';
import type { Backend } from '../../core/module.js';
import type { Signature } from '../../sign/types.js';
import { createSignature, type SignatureModule } from '../../sign/wasm-signature.js';
import type { Standing } from '../standing.js';

/** `bits` is the classical core-SVP cost of key recovery, and `claimed` its designers' figure. */
const SETS = {
  'BLISS-I': { index: 0, bits: 78, claimed: 128 },
  'BLISS-IV': { index: 1, bits: 88, claimed: 192 },
} as const;
const STACK_BYTES = 61_440;

export type BlissName = keyof typeof SETS;

const family = /* @__PURE__ */ new Family<SignatureModule['exports']>(builds);

export function instantiateBliss(backend: Backend): Promise<SignatureModule> {
  return family.instantiate(backend);
}

export function blissIn(module: SignatureModule, name: BlissName): Signature & Standing {
  const { index, bits, claimed } = SETS[name];
  const standing: Standing = {
    status: 'weak',
    security:
      `Key recovery costs about ${bits} bits in the core-SVP model, where ML-KEM-512 has 118; its designers claimed ${claimed}. ` +
      'Forgery may be cheaper, and side channels have given away the keys of other implementations.',
  };
  return createSignature(module, { name, index, stackBytes: STACK_BYTES }, standing);
}

/** BLISS-I, of Ducas, Durmus, Lepoint and Lyubashevsky. Bindel et al. call it BLISS-128. */
export async function blissI(): Promise<Signature & Standing> {
  return blissIn(await family.load(), 'BLISS-I');
}

/** BLISS-IV, of Ducas, Durmus, Lepoint and Lyubashevsky. Bindel et al. call it BLISS-192. */
export async function blissIV(): Promise<Signature & Standing> {
  return blissIn(await family.load(), 'BLISS-IV');
}
