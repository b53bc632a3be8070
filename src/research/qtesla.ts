// qTESLA: see wasm/research/qtesla/qtesla.h.
import { Family } from '../core/family.js';
import { builds } from '../core/generated/qtesla.js';
import type { Signature } from '../sign/types.js';
import { createSignature, type SignatureModule } from '../sign/wasm-signature.js';
import type { Standing } from './standing.js';

const STACK_BYTES = 147_456;

export const qTeslaFamily = /* @__PURE__ */ new Family<SignatureModule['exports']>(builds);

export function qTeslaIn(module: SignatureModule): Signature & Standing {
  return createSignature<Standing>(
    module,
    { name: 'qTESLA-p-I', index: 0, stackBytes: STACK_BYTES },
    {
      status: 'unstandardised',
      security:
        "qTESLA-p-I's designers claim NIST category 1. It left NIST's process after round 2, with " +
        'no known break. A signature also verifies under keys that are near its own, so a ' +
        "protocol must bind the signer's key itself.",
    },
  );
}

/** qTESLA-p-I, from round 2 of NIST's process. */
export async function qTeslaPI(): Promise<Signature & Standing> {
  return qTeslaIn(await qTeslaFamily.load());
}
