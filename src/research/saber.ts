import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/saber.js';
import type { Backend, WasmModule } from '../core/module.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import type { Standing } from './standing.js';

const SETS = {
  LightSaber: { descriptor: 'kem_light_saber', category: 1 },
  Saber: { descriptor: 'kem_saber', category: 3 },
  FireSaber: { descriptor: 'kem_fire_saber', category: 5 },
} as const;
const STACK_BYTES = 24_576;

export type SaberName = keyof typeof SETS;

type Descriptors = Record<(typeof SETS)[SaberName]['descriptor'], () => number>;
export type SaberModule = WasmModule<MemoryExports & KemExports & Descriptors>;

const family = /* @__PURE__ */ new Family<SaberModule['exports']>(builds);

export function instantiateSaber(backend: Backend): Promise<SaberModule> {
  return family.instantiate(backend);
}

export function saberNames(): SaberName[] {
  return Object.keys(SETS) as SaberName[];
}

export function saberKem(module: SaberModule, name: SaberName): Kem & Standing {
  const { descriptor, category } = SETS[name];
  const standing: Standing = {
    status: 'unstandardised',
    security: `Its designers claim NIST category ${category}. A round-3 finalist that NIST did not select, with no known break.`,
  };
  const spec = { name, descriptor: module.exports[descriptor](), stackBytes: STACK_BYTES };
  return createKem(module, spec, standing);
}

/** LightSaber, from round 3 of NIST's process. */
export async function lightSaber(): Promise<Kem & Standing> {
  return saberKem(await family.load(), 'LightSaber');
}

/** Saber, from round 3 of NIST's process. */
export async function saber(): Promise<Kem & Standing> {
  return saberKem(await family.load(), 'Saber');
}

/** FireSaber, from round 3 of NIST's process. */
export async function fireSaber(): Promise<Kem & Standing> {
  return saberKem(await family.load(), 'FireSaber');
}
