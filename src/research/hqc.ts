// HQC: see wasm/research/hqc/hqc.h.
import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/hqc.js';
import type { WasmModule } from '../core/module.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import type { Standing } from './standing.js';

const SETS = {
  128: { category: 1, stackBytes: 131_072 },
  192: { category: 3, stackBytes: 196_608 },
  256: { category: 5, stackBytes: 262_144 },
} as const;

type Size = keyof typeof SETS;
type HqcExports = MemoryExports & KemExports & Record<`kem_hqc_${Size}`, () => number>;

export const hqcFamily = /* @__PURE__ */ new Family<HqcExports>(builds);

export function hqc(module: WasmModule<HqcExports>, size: Size): Kem & Standing {
  const { category, stackBytes } = SETS[size];
  const descriptor = module.exports[`kem_hqc_${size}`]();
  return createKem<Standing>(
    module,
    { name: `HQC-${size}`, descriptor, stackBytes },
    {
      status: 'selected',
      security:
        `NIST category ${category}. This is the submission of April 2023, ` +
        'whose formats differ from those of later versions. Its keys leave out the salt, so a ' +
        'protocol must hash its cipher text.',
    },
  );
}

export async function hqc128(): Promise<Kem & Standing> {
  return hqc(await hqcFamily.load(), 128);
}

export async function hqc192(): Promise<Kem & Standing> {
  return hqc(await hqcFamily.load(), 192);
}

export async function hqc256(): Promise<Kem & Standing> {
  return hqc(await hqcFamily.load(), 256);
}
