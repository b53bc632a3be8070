import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/ntru.js';
import type { Backend, WasmModule } from '../core/module.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import type { Standing } from './standing.js';

const SETS = {
  'NTRU-HPS-2048-509': { descriptor: 'kem_hps_2048_509', category: 1 },
  'NTRU-HPS-2048-677': { descriptor: 'kem_hps_2048_677', category: 3 },
  'NTRU-HPS-4096-821': { descriptor: 'kem_hps_4096_821', category: 5 },
  'NTRU-HRSS-701': { descriptor: 'kem_hrss_701', category: 3 },
} as const;
const STACK_BYTES = 28_672;

export type NtruName = keyof typeof SETS;

type Descriptors = Record<(typeof SETS)[NtruName]['descriptor'], () => number>;
export type NtruModule = WasmModule<MemoryExports & KemExports & Descriptors>;

const family = /* @__PURE__ */ new Family<NtruModule['exports']>(builds);

export function instantiateNtru(backend: Backend): Promise<NtruModule> {
  return family.instantiate(backend);
}

export function ntruNames(): NtruName[] {
  return Object.keys(SETS) as NtruName[];
}

export function ntruKem(module: NtruModule, name: NtruName): Kem & Standing {
  const { descriptor, category } = SETS[name];
  const standing: Standing = {
    status: 'unstandardised',
    security: `Its designers claim NIST category ${category} if an attacker pays for access to memory, and less if not. A round-3 finalist that NIST did not select, with no known break.`,
  };
  const spec = { name, descriptor: module.exports[descriptor](), stackBytes: STACK_BYTES };
  return createKem(module, spec, standing);
}

/** NTRU-HPS with q = 2048 and n = 509, from round 3 of NIST's process. */
export async function ntruHps2048509(): Promise<Kem & Standing> {
  return ntruKem(await family.load(), 'NTRU-HPS-2048-509');
}

/** NTRU-HPS with q = 2048 and n = 677, from round 3 of NIST's process. */
export async function ntruHps2048677(): Promise<Kem & Standing> {
  return ntruKem(await family.load(), 'NTRU-HPS-2048-677');
}

/** NTRU-HPS with q = 4096 and n = 821, from round 3 of NIST's process. */
export async function ntruHps4096821(): Promise<Kem & Standing> {
  return ntruKem(await family.load(), 'NTRU-HPS-4096-821');
}

/** NTRU-HRSS with n = 701, from round 3 of NIST's process. */
export async function ntruHrss701(): Promise<Kem & Standing> {
  return ntruKem(await family.load(), 'NTRU-HRSS-701');
}
