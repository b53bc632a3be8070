// FrodoKEM: see wasm/research/frodo/frodo.h.
import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/frodo.js';
import type { WasmModule } from '../core/module.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import type { Standing } from './standing.js';

const CATEGORIES = { 640: 1, 976: 3, 1344: 5 } as const;
const STACK_BYTES = 98_304;

export type FrodoSize = keyof typeof CATEGORIES;
type FrodoExports = MemoryExports & KemExports & Record<`kem_frodo_${FrodoSize}`, () => number>;

export const frodoFamily = /* @__PURE__ */ new Family<FrodoExports>(builds);

export function frodoKem(module: WasmModule<FrodoExports>, size: FrodoSize): Kem & Standing {
  const standing: Standing = {
    status: 'unstandardised',
    security:
      `Its designers claim NIST category ${CATEGORIES[size]}, from lattices with no ring structure. ` +
      'This is the unsalted version of round 3, which is meant for fewer than 256 cipher texts per key.',
  };
  // Later specifications give this version the prefix, and the plain name to a salted one.
  const name = `eFrodoKEM-${size}-SHAKE`;
  const descriptor = module.exports[`kem_frodo_${size}`]();
  return createKem(module, { name, descriptor, stackBytes: STACK_BYTES }, standing);
}

/** FrodoKEM-640-SHAKE, from round 3 of NIST's process. Its shared secret has 16 bytes. */
export async function frodo640(): Promise<Kem & Standing> {
  return frodoKem(await frodoFamily.load(), 640);
}

/** FrodoKEM-976-SHAKE, from round 3 of NIST's process. Its shared secret has 24 bytes. */
export async function frodo976(): Promise<Kem & Standing> {
  return frodoKem(await frodoFamily.load(), 976);
}

/** FrodoKEM-1344-SHAKE, from round 3 of NIST's process. */
export async function frodo1344(): Promise<Kem & Standing> {
  return frodoKem(await frodoFamily.load(), 1344);
}
