// The KEMs that Bindel, Buchmann and Rieß compare: see wasm/research/lattice-kem.
import type { KemExports, MemoryExports } from '../../core/exports.js';
import { Family } from '../../core/family.js';
import { builds } from '../../core/generated/lattice.js';
import type { Backend, WasmModule } from '../../core/module.js';
import { restrictToSingleUse, type SingleUseKem } from '../../kem/single-use.js';
import type { Kem } from '../../kem/types.js';
import { createKem } from '../../kem/wasm-kem.js';
import type { Standing } from '../standing.js';

/** Each `id` is a `lattice_set_id`. The bits are core-SVP estimates, classical and quantum. */
const SETS = {
  'DXL-76': { id: 0, bits: [35, 32] },
  'DXL-150': { id: 1, bits: [90, 82] },
  'BCNS-91': { id: 2, bits: [45, 41] },
  'BCNS-180': { id: 3, bits: [112, 101] },
  'LPR-100': { id: 4, bits: [52, 47] },
  'LPR-192': { id: 5, bits: [121, 109] },
  'NewHope-106': { id: 6, bits: [131, 118] },
  'NewHope-229': { id: 7, bits: [281, 255] },
  'NewHope-CCA-106': { id: 8, bits: [131, 118] },
  'NewHope-CCA-229': { id: 9, bits: [281, 255] },
} as const;
const ML_KEM_512_BITS = 118;
const BREAKABLE_BITS = 64;
const STACK_BYTES = 65_536;

export type LatticeKemName = keyof typeof SETS;
export type LatticeModule = WasmModule<
  MemoryExports & KemExports & { kem_lattice(id: number): number }
>;

const family = /* @__PURE__ */ new Family<LatticeModule['exports']>(builds);

export function instantiateLattice(backend: Backend): Promise<LatticeModule> {
  return family.instantiate(backend);
}

function standingOf(name: LatticeKemName, use: string): Standing {
  const [classical, quantum] = SETS[name].bits;
  const warning = classical < BREAKABLE_BITS ? ', so it is breakable in practice' : '';
  const shortKey = name.endsWith('-106')
    ? ' Its shared secret is no stronger than a 128-bit key.'
    : '';
  return {
    status: classical < ML_KEM_512_BITS ? 'weak' : 'experimental',
    security:
      `About ${classical} bits by core-SVP (${quantum} against a quantum computer), where ` +
      `ML-KEM-512 has ${ML_KEM_512_BITS}${warning}. The number in its name is only a label. ${use}${shortKey}`,
  };
}

/** Its secret keys are plain bytes, so only a CCA set may reach a caller in this form. */
export function unrestrictedLatticeKem<Extras extends object = object>(
  module: LatticeModule,
  name: LatticeKemName,
  extras?: Extras,
): Kem & Extras {
  const descriptor = module.exports.kem_lattice(SETS[name].id);
  return createKem(module, { name, descriptor, stackBytes: STACK_BYTES }, extras);
}

async function loadSingleUse(name: LatticeKemName): Promise<SingleUseKem & Standing> {
  return Object.freeze({
    ...restrictToSingleUse(unrestrictedLatticeKem(await family.load(), name)),
    ...standingOf(name, 'It resists eavesdroppers only, for one decapsulation per key pair.'),
  });
}

async function loadCca(name: LatticeKemName): Promise<Kem & Standing> {
  const use = 'Its keys may be reused. It is not the NewHope that was submitted to NIST.';
  return unrestrictedLatticeKem(await family.load(), name, standingOf(name, use));
}

/** The exchange of Ding, Xie and Lin with n = 512. Breakable: about 35 bits. */
export function dxl76(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('DXL-76');
}

/** The exchange of Ding, Xie and Lin with n = 1024. Weak: about 90 bits. */
export function dxl150(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('DXL-150');
}

/** The exchange of Bos, Costello, Naehrig and Stebila with n = 512. Breakable: about 45 bits. */
export function bcns91(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('BCNS-91');
}

/** The exchange of Bos, Costello, Naehrig and Stebila with n = 1024. Weak: about 112 bits. */
export function bcns180(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('BCNS-180');
}

/** The encryption of Lyubashevsky, Peikert and Regev with n = 512. Breakable: about 52 bits. */
export function lpr100(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('LPR-100');
}

/** The encryption of Lyubashevsky, Peikert and Regev with n = 1024: about 121 bits. */
export function lpr192(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('LPR-192');
}

/** NewHope with D4 reconciliation and n = 512: about 131 bits, and a key of 128. */
export function newHope106(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('NewHope-106');
}

/** NewHope with D4 reconciliation and n = 1024: about 281 bits. */
export function newHope229(): Promise<SingleUseKem & Standing> {
  return loadSingleUse('NewHope-229');
}

/** `newHope106` under the Fujisaki-Okamoto transform, for long-term keys. */
export function newHopeCca106(): Promise<Kem & Standing> {
  return loadCca('NewHope-CCA-106');
}

/** `newHope229` under the Fujisaki-Okamoto transform, for long-term keys. */
export function newHopeCca229(): Promise<Kem & Standing> {
  return loadCca('NewHope-CCA-229');
}
