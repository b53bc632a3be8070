import { builds } from '../core/generated/threebears.js';
import type { Kem } from '../kem/types.js';
import { KemFamily } from './kem-family.js';
import type { Standing } from './standing.js';

const STACK_BYTES = 32_768;

function claiming(category: number): Standing {
  return {
    status: 'unstandardised',
    security: `Its designer claims NIST category ${category}. NIST dropped it after round 2, with no known break, and its problem over the integers is little studied.`,
  };
}

export const threeBearsFamily = /* @__PURE__ */ new KemFamily(builds, STACK_BYTES, {
  BabyBear: /* @__PURE__ */ claiming(2),
  PapaBear: /* @__PURE__ */ claiming(5),
});

/** BabyBear of Three Bears, with CCA security, from round 2 of NIST's process. */
export function babyBear(): Promise<Kem & Standing> {
  return threeBearsFamily.load('BabyBear');
}

/** PapaBear of Three Bears, with CCA security, from round 2 of NIST's process. */
export function papaBear(): Promise<Kem & Standing> {
  return threeBearsFamily.load('PapaBear');
}
