// BIKE: see wasm/research/bike/bike.h.
import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/bike.js';
import type { WasmModule } from '../core/module.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import type { Standing } from './standing.js';

const STACK_BYTES = 294_912;

type Category = 1 | 5;
type BikeExports = MemoryExports & KemExports & Record<`kem_bike_l${Category}`, () => number>;

export const bikeFamily = /* @__PURE__ */ new Family<BikeExports>(builds);

export function bike(module: WasmModule<BikeExports>, category: Category): Kem & Standing {
  const descriptor = module.exports[`kem_bike_l${category}`]();
  return createKem<Standing>(
    module,
    { name: `BIKE-L${category}`, descriptor, stackBytes: STACK_BYTES },
    {
      status: 'unstandardised',
      security:
        `Its designers claim NIST category ${category}. A round-4 candidate that NIST did not ` +
        'select, with no known break. Its security under a reused key rests on a decoding failure ' +
        'rate that is extrapolated, not proved.',
    },
  );
}

/** BIKE at level 1, from round 4 of NIST's process. */
export async function bikeL1(): Promise<Kem & Standing> {
  return bike(await bikeFamily.load(), 1);
}

/** BIKE at level 5, from round 4 of NIST's process. */
export async function bikeL5(): Promise<Kem & Standing> {
  return bike(await bikeFamily.load(), 5);
}
