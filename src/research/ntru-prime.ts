import { builds } from '../core/generated/ntruprime.js';
import type { Kem } from '../kem/types.js';
import { KemFamily } from './kem-family.js';
import type { Standing } from './standing.js';

const STACK_BYTES = 32_768;

function claiming(category: number): Standing {
  return {
    status: 'unstandardised',
    security: `Its designers claim NIST category ${category}. A round-3 alternate that NIST did not select, with no known break.`,
  };
}

export const ntruPrimeFamily = /* @__PURE__ */ new KemFamily(builds, STACK_BYTES, {
  sntrup761: /* @__PURE__ */ claiming(2),
  ntrulpr653: /* @__PURE__ */ claiming(1),
  ntrulpr857: /* @__PURE__ */ claiming(3),
});

/** Streamlined NTRU Prime with p = 761, from round 3 of NIST's process, as in OpenSSH. */
export function sntrup761(): Promise<Kem & Standing> {
  return ntruPrimeFamily.load('sntrup761');
}

/** NTRU LPRime with p = 653, from round 3 of NIST's process. */
export function ntrulpr653(): Promise<Kem & Standing> {
  return ntruPrimeFamily.load('ntrulpr653');
}

/** NTRU LPRime with p = 857, from round 3 of NIST's process. */
export function ntrulpr857(): Promise<Kem & Standing> {
  return ntruPrimeFamily.load('ntrulpr857');
}
