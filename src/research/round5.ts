import { builds } from '../core/generated/round5.js';
import { restrictToSingleUse, type SingleUseKem } from '../kem/single-use.js';
import type { Kem } from '../kem/types.js';
import { KemFamily } from './kem-family.js';
import type { Standing } from './standing.js';

const STACK_BYTES = 106_496;

function claiming(category: number): Standing {
  return {
    status: 'unstandardised',
    security: `Its designers claim NIST category ${category}, for one decapsulation per key pair. NIST dropped it after round 2, with no known break.`,
  };
}

/** Its secret keys are plain bytes, so its KEMs must never reach a caller as they are. */
export const round5Family = /* @__PURE__ */ new KemFamily(builds, STACK_BYTES, {
  R5N1_1KEM_0d: /* @__PURE__ */ claiming(1),
  R5N1_5KEM_0d: /* @__PURE__ */ claiming(5),
});

function restricted(kem: Kem & Standing): SingleUseKem & Standing {
  return Object.freeze({ ...restrictToSingleUse(kem), status: kem.status, security: kem.security });
}

/** Round5's R5N1_1KEM_0d, from round 2 of NIST's process. It is only CPA-secure. */
export async function round5N1Level1(): Promise<SingleUseKem & Standing> {
  return restricted(await round5Family.load('R5N1_1KEM_0d'));
}

/** Round5's R5N1_5KEM_0d, from round 2 of NIST's process. It is only CPA-secure. */
export async function round5N1Level5(): Promise<SingleUseKem & Standing> {
  return restricted(await round5Family.load('R5N1_5KEM_0d'));
}
