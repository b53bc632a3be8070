import { type Bytes, encodeText } from '../base/bytes.js';
import { checkOptions, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { hash } from '../core/hash.js';
import { loadCore } from '../core/load.js';
import type { Backend } from '../core/module.js';
import { isKem, type KeyScheme } from '../kem/held-keys.js';
import { isSingleUse } from '../kem/single-use.js';
import type { KemLike } from '../kem/types.js';
import type { PairExchange } from '../exchange/exchange.js';
import { fsxy, type FsxyOptions } from '../exchange/fsxy.js';
import { edgeExchangeOf, type Exchange } from '../exchange/two-party.js';
import { mlDsa65 } from '../sign/ml-dsa.js';
import type { PreparingSignature } from '../sign/types.js';
import { type Commitment, hashCommitment, kemCommitment } from './commitments.js';
import { runRing } from './ring.js';
import type { GroupSetup, Rounds } from './rounds.js';

export const SUITE_ID_BYTES = 8;
const MAX_RING_MEMBERS = 4096;
// With its signature, a seat key or an opening then fits the smallest frame that a relay can set.
const MAX_SEAT_KEY_BYTES = 12_000;

/** A group protocol and its parts. Every member of a room runs the same one. */
export interface Suite {
  readonly name: string;
  readonly maxMembers: number;
  readonly backend: Backend;
}

export interface SuiteParts extends Suite {
  readonly id: Uint8Array;
  /** Makes the handshake's long-term keys: a KEM in most suites, but not in all. */
  readonly handshakeKeys: KeyScheme;
  readonly signature: PreparingSignature;
  /** Whether a member needs the handshake keys of everyone, and not only of its two neighbours. */
  readonly needsEveryPublicKey: boolean;
  /** The KEM of seat keys. Without one that can be used many times, the ring is always everyone. */
  readonly handOverKem?: KemLike | undefined;
  run(setup: GroupSetup): Rounds<Bytes>;
}

export interface RingSuiteOptions extends FsxyOptions {
  /** What runs on each edge, in place of FSXY over the two KEMs. It needs two messages or more. */
  exchange?: Exchange;
  /** `'kem'` is the paper's, and costs each member one encapsulation per member. */
  commitment?: 'hash' | 'kem';
}

const partsOfSuites = /* @__PURE__ */ new WeakMap<Suite, SuiteParts>();

function commitmentNamed(name: string, keys: KeyScheme): Commitment {
  if (name === 'hash') return hashCommitment;
  if (name !== 'kem') throw new ConclaveError('invalid-argument', "commitment is 'hash' or 'kem'");
  if (isKem(keys)) return kemCommitment(keys);
  throw new ConclaveError(
    'invalid-argument',
    `The 'kem' commitment encrypts to long-term KEM keys, but this exchange has ${keys.name} keys`,
  );
}

function handOverKemOf({ ephemeralKem: kem }: PairExchange): KemLike | undefined {
  if (!kem || isSingleUse(kem)) return undefined;
  const { publicKey, cipherText } = kem.lengths;
  return Math.max(publicKey, cipherText) <= MAX_SEAT_KEY_BYTES ? kem : undefined;
}

/** The ring protocol. With no options, this is the default suite. */
export async function ringSuite(options: RingSuiteOptions = {}): Promise<Suite> {
  checkOptions('The options of ringSuite', options, [
    'staticKem',
    'ephemeralKem',
    'exchange',
    'commitment',
  ]);
  const core = await loadCore();
  const { exchange: chosen, commitment: commitmentName = 'hash', ...kems } = options;
  if (chosen !== undefined && (kems.staticKem ?? kems.ephemeralKem) !== undefined) {
    throw new ConclaveError(
      'invalid-argument',
      'An exchange brings its own KEMs: give one or the other',
    );
  }
  const exchange = edgeExchangeOf(chosen ?? (await fsxy(kems)));
  if (exchange.messageLengths.length < 2) {
    throw new ConclaveError(
      'invalid-argument',
      `${exchange.name} cannot be a ring edge: a one-pass exchange has no forward secrecy`,
    );
  }
  const commitment = commitmentNamed(commitmentName, exchange.keys);
  const signature = mlDsa65(core);
  return defineSuite(
    {
      name: `ring/${exchange.name}/${commitment.name}/${signature.name}`,
      maxMembers: MAX_RING_MEMBERS,
      backend: core.backend,
      handshakeKeys: exchange.keys,
      signature,
      needsEveryPublicKey: commitment.needsEveryPublicKey,
      handOverKem: handOverKemOf(exchange),
      run: (setup) => runRing(exchange, commitment, setup),
    },
    {},
  );
}

/** Makes a suite of any group protocol, which describes itself with `details`. */
export function defineSuite<Details extends object>(
  parts: Omit<SuiteParts, 'id'>,
  details: Details,
): Suite & Details {
  const { name, maxMembers, backend } = parts;
  const suite = Object.freeze({ ...details, name, maxMembers, backend });
  partsOfSuites.set(suite, { ...parts, id: hash('suite id', [encodeText(name)], SUITE_ID_BYTES) });
  return suite;
}

/** The parts of a caller's suite, or of the default one. */
export async function resolveSuite(suite: Suite | undefined): Promise<SuiteParts> {
  const parts = partsOfSuites.get(suite ?? (await ringSuite()));
  if (!parts) throw wrongType('suite', 'a suite, such as the result of `await ringSuite()`', suite);
  return parts;
}
