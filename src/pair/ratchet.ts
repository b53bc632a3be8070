// From one chain key and a handshake's secrets to the next chain key and session key.
import { type Bytes, concat, NO_BYTES, uint32, wipe } from '../base/bytes.js';
import { hash } from '../core/hash.js';
import { KEY_BYTES } from '../kem/combine/derivation.js';
import type { Setup } from './setup.js';

/** Neither half gives the other, nor anything of the link before. */
export interface ChainLink {
  readonly number: number;
  readonly chain: Uint8Array;
  readonly key: Uint8Array;
}

export interface Outcome {
  readonly offerId: Uint8Array;
  /** The paper's r. It is only ever hashed, so no value of it is weak. */
  readonly answerId: Uint8Array;
  /** Of the requested ingredients, and then of the offered ones. */
  readonly cipherTexts: readonly Uint8Array[];
  readonly secrets: readonly Uint8Array[];
}

/** ChainLink 0 has no key. Its chain is public, unless there is a channel key. */
export function firstLink({ recipeId }: Setup, channelKey: Uint8Array = NO_BYTES): ChainLink {
  const chain = hash('session start', [recipeId, channelKey]);
  return { number: 0, chain, key: new Uint8Array(KEY_BYTES) };
}

export function wipeChainLink(link: ChainLink): void {
  wipe(link.chain, link.key);
}

/**
 * The next link, and the MAC that shows that the other side has the same. The chain stands in for
 * the paper's cache of secrets, from which a thief could work out earlier keys.
 */
export function nextChainLink(
  setup: Setup,
  link: ChainLink,
  outcome: Outcome,
): { next: ChainLink; mac: Bytes } {
  const { offerId, answerId, cipherTexts, secrets } = outcome;
  const number = link.number + 1;
  const blender = number === 1 ? setup.firstBlender : setup.laterBlender;
  const shares = blender.share(number === 1 ? secrets : [link.chain, ...secrets]);
  const body = concat(setup.binding, uint32(number), offerId, answerId, ...cipherTexts);
  const { keys: blended, tag: mac } = blender.seal(shares, body);
  const both = hash('session ratchet', [link.chain, blended], 2 * KEY_BYTES);
  const next = { number, chain: both.slice(0, KEY_BYTES), key: both.slice(KEY_BYTES) };
  wipe(shares, blended, both);
  return { next, mac };
}
