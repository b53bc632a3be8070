// FO_AKE of Hövelmanns, Kiltz, Schäge and Unruh, on ML-KEM's inner encryption.
import { randomBytes } from '../base/random.js';
import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/kpke.js';
import { loadCore } from '../core/load.js';
import type { WasmModule } from '../core/module.js';
import { restrictToSingleUse } from '../kem/single-use.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import { kemExchange } from '../exchange/kem-exchange.js';
import { createExchange, type Exchange } from '../exchange/two-party.js';
import type { Standing } from './standing.js';

interface KpkeExports extends MemoryExports, KemExports {
  kem_kpke_checked(k: number): number;
  kem_kpke_unchecked(k: number): number;
}

type Size = 512 | 768 | 1024;

const STACK_BYTES = 32_768;
const COEFFICIENTS = 256;
const CATEGORY = { 512: 1, 768: 3, 1024: 5 } as const;

export const kpkeFamily = /* @__PURE__ */ new Family<KpkeExports>(builds);

/** See wasm/research/kpke/kpke.c. Their secrets are raw messages, which every caller must hash. */
export function kpke(
  module: WasmModule<KpkeExports>,
  size: Size,
  kind: 'checked' | 'unchecked',
): Kem {
  const descriptor = module.exports[`kem_kpke_${kind}`](size / COEFFICIENTS);
  return createKem(module, { name: `K-PKE-${size}`, descriptor, stackBytes: STACK_BYTES });
}

async function foAke(size: Size): Promise<Exchange & Standing> {
  const [module] = await Promise.all([kpkeFamily.load(), loadCore()]);
  const staticKem = kpke(module, size, 'checked');
  const exchange = kemExchange({
    name: `FO_AKE(${staticKem.name})`,
    keyLabel: 'fo-ake key',
    staticKem,
    ephemeralKem: restrictToSingleUse(kpke(module, size, 'unchecked')),
    drawCoins: () => randomBytes(staticKem.lengths.coins),
  });
  return createExchange(exchange, {
    status: 'experimental',
    security: `Rests on the lattice problem of ML-KEM-${size}, NIST category ${CATEGORY[size]}.`,
  } satisfies Standing);
}

export function foAke512(): Promise<Exchange & Standing> {
  return foAke(512);
}

export function foAke768(): Promise<Exchange & Standing> {
  return foAke(768);
}

export function foAke1024(): Promise<Exchange & Standing> {
  return foAke(1024);
}
