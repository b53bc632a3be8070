// ML-KEM-EtM: see wasm/research/etm/mlkem_etm.h.
import type { WasmModule } from '../core/module.js';
import { restrictToSingleUse, type SingleUseKem } from '../kem/single-use.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import { ETM_STACK_BYTES, type EtMExports, etmFamily } from './etm-family.js';
import { chooseMac, type EtMOptions, type Mac } from './macs.js';
import type { Standing } from './standing.js';

type Size = 512 | 768 | 1024;

const COEFFICIENTS = 256;
const CATEGORY = { 512: 1, 768: 3, 1024: 5 } as const;

/** Its secret keys are plain bytes, so it must never reach a caller. */
export function unrestrictedMlKemEtM(module: WasmModule<EtMExports>, size: Size, mac: Mac): Kem {
  return createKem(module, {
    name: `ML-KEM-EtM-${size}+${mac.label}`,
    descriptor: module.exports.kem_mlkem_etm(size / COEFFICIENTS, mac.kind),
    stackBytes: ETM_STACK_BYTES,
  });
}

async function load(size: Size, options: EtMOptions): Promise<SingleUseKem & Standing> {
  const mac = chooseMac(options);
  return Object.freeze({
    ...restrictToSingleUse(unrestrictedMlKemEtM(await etmFamily.load(), size, mac)),
    status: 'experimental',
    security:
      `Rests on the lattice problem of ML-KEM-${size}, NIST category ${CATEGORY[size]}, for one ` +
      'decapsulation per key pair. It is not FIPS 203, and a protocol must hash its cipher text.',
  });
}

export function mlKem512EtM(options: EtMOptions = {}): Promise<SingleUseKem & Standing> {
  return load(512, options);
}

export function mlKem768EtM(options: EtMOptions = {}): Promise<SingleUseKem & Standing> {
  return load(768, options);
}

export function mlKem1024EtM(options: EtMOptions = {}): Promise<SingleUseKem & Standing> {
  return load(1024, options);
}
