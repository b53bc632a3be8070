// The exchanges of Zhang, Zhang, Ding, Snook and Dagdelen, on the sets of Bindel, Buchmann and Rieß.
import { copyOf, wipe } from '../../base/bytes.js';
import { checkOptions } from '../../base/checks.js';
import { ConclaveError } from '../../base/errors.js';
import { hash } from '../../core/hash.js';
import { loadCore } from '../../core/load.js';
import type { Backend } from '../../core/module.js';
import type { KeyScheme } from '../../kem/held-keys.js';
import type { KeyPair } from '../../kem/types.js';
import type { Conversation, PairExchange, PairSetup } from '../../exchange/exchange.js';
import type { Role } from '../../exchange/party.js';
import { createExchange, type Exchange } from '../../exchange/two-party.js';
import type { Standing } from '../standing.js';
import {
  REJECTION_CONSTANTS,
  SEED_BYTES,
  type Side,
  zzdsdFamily,
  type ZzdsdModule,
  ZzdsdSteps,
} from './zzdsd-steps.js';

export interface ZzdsdOptions {
  /**
   * The paper's constant takes fewer tries, but is too small for the proof that messages hide the
   * long-term key. Use it only to repeat the paper's timings. The parties need not agree on it.
   */
  rejectionConstant?: 'sound' | 'paper';
}

/** Each `id` is a `zzdsd_set_id`. The bits are core-SVP estimates, classical and quantum. */
const SETS = {
  '2-ZZDSD-100': { id: 0, passes: 2, bits: [52, 47] },
  '2-ZZDSD-210': { id: 1, passes: 2, bits: [116, 105] },
  '1-ZZDSD-81': { id: 2, passes: 1, bits: [38, 34] },
  '1-ZZDSD-160': { id: 3, passes: 1, bits: [98, 89] },
} as const;

const FLAWS = {
  1:
    'It has no forward secrecy and no replay protection, and an attacker who may register a ' +
    "public key can recover the receiver's long-term key (Gong and Zhao).",
  2:
    'Gong and Zhao found a gap in its proof, and exposed ephemeral secrets are reported to give ' +
    'away the long-term key.',
};

export type ZzdsdName = keyof typeof SETS;
type Flow = Pick<PairExchange, 'messageLengths' | 'initiate' | 'respond'>;
type SideOf = (setup: PairSetup, role: Role) => Side;

/* eslint-disable require-yield, @typescript-eslint/require-await -- Conversations are asynchronous
   generators, but these steps are synchronous, and only one of them waits for an answer. */
function twoPasses(steps: ZzdsdSteps, sideOf: SideOf): Flow {
  return {
    messageLengths: [steps.polynomialBytes, steps.lastMessageBytes],
    async *initiate(setup: PairSetup): Conversation {
      const { message, state } = steps.initiate(sideOf(setup, 'initiator'));
      try {
        return { key: steps.finish(state, setup.peer.bytes, yield message) };
      } finally {
        wipe(state);
      }
    },
    async *respond(setup: PairSetup, request: Uint8Array): Conversation {
      const { message, key } = steps.respond(sideOf(setup, 'responder'), request);
      return { message, key };
    },
  };
}

function onePass(steps: ZzdsdSteps, sideOf: SideOf): Flow {
  return {
    messageLengths: [steps.lastMessageBytes],
    async *initiate(setup: PairSetup): Conversation {
      const { message, key } = steps.send(sideOf(setup, 'initiator'));
      return { message, key };
    },
    async *respond(setup: PairSetup, message: Uint8Array): Conversation {
      return { key: steps.receive(sideOf(setup, 'responder'), message) };
    },
  };
}
/* eslint-enable require-yield, @typescript-eslint/require-await */

export function instantiateZzdsd(backend: Backend): Promise<ZzdsdModule> {
  return zzdsdFamily.instantiate(backend);
}

/** The core must be loaded before the exchange is used. */
export function zzdsdIn(
  module: ZzdsdModule,
  name: ZzdsdName,
  options: ZzdsdOptions = {},
): Exchange & Standing {
  checkOptions('The options of ZZDSD', options, ['rejectionConstant']);
  const { rejectionConstant: constant = 'sound' } = options;
  if (!REJECTION_CONSTANTS.includes(constant)) {
    throw new ConclaveError('invalid-argument', "rejectionConstant is 'sound' or 'paper'");
  }
  const { id, passes, bits } = SETS[name];
  const steps = new ZzdsdSteps(module, id);
  const keys: KeyScheme = {
    name,
    lengths: { publicKey: steps.polynomialBytes, secretKey: SEED_BYTES, seed: SEED_BYTES },
    keygen: (seed): KeyPair => ({ publicKey: steps.publicKey(seed), secretKey: copyOf(seed) }),
  };
  const sideOf: SideOf = ({ own, peer, binding }, role) => {
    const digests = [own.publicKey.digest, peer.digest];
    if (role === 'responder') digests.reverse();
    const context = hash('zzdsd context', [binding, ...digests]);
    return { secretKey: own.secretKey, peerPublicKey: peer.bytes, context, constant };
  };
  const flow = (passes === 1 ? onePass : twoPasses)(steps, sideOf);
  return createExchange({ name, keys, ...flow }, {
    status: 'weak',
    security:
      `Its lattice problem takes about ${bits[0]} bits by core-SVP (${bits[1]} against a quantum ` +
      `computer), and ML-KEM-512's takes 118. ${FLAWS[passes]}`,
  } satisfies Standing);
}

async function load(name: ZzdsdName, options?: ZzdsdOptions): Promise<Exchange & Standing> {
  const [module] = await Promise.all([zzdsdFamily.load(), loadCore()]);
  return zzdsdIn(module, name, options);
}

/** ZZDSD in two passes, with n = 1024. Breakable: about 52 bits. */
export function zzdsd100(options?: ZzdsdOptions): Promise<Exchange & Standing> {
  return load('2-ZZDSD-100', options);
}

/** ZZDSD in two passes, with n = 2048. Weak: about 116 bits. */
export function zzdsd210(options?: ZzdsdOptions): Promise<Exchange & Standing> {
  return load('2-ZZDSD-210', options);
}

/** ZZDSD in one pass, with n = 512. Breakable: about 38 bits, and open to replay and key recovery. */
export function zzdsdOnePass81(options?: ZzdsdOptions): Promise<Exchange & Standing> {
  return load('1-ZZDSD-81', options);
}

/** ZZDSD in one pass, with n = 1024. Weak: about 98 bits, and open to replay and key recovery. */
export function zzdsdOnePass160(options?: ZzdsdOptions): Promise<Exchange & Standing> {
  return load('1-ZZDSD-160', options);
}
