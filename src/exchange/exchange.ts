// The inside of a two-party exchange. two-party.ts gives it a public face, and a ring runs it on
// its edges.
import type { Bytes } from '../base/bytes.js';
import { ConclaveError } from '../base/errors.js';
import {
  type Decapsulator,
  type KeyScheme,
  type StaticKeyPair,
  type StaticPublicKey,
  withRandom,
} from '../kem/held-keys.js';
import type { EphemeralKem } from '../kem/single-use.js';
import type { Encapsulation } from '../kem/types.js';

export const PAIR_KEY_BYTES = 32;

/** One party's side of an exchange. Both get the same key only if their bindings are equal. */
export interface PairSetup {
  readonly own: StaticKeyPair;
  readonly peer: StaticPublicKey;
  readonly binding: Uint8Array;
  /** Shared beforehand, as in a room. It hides signatures from whoever carries the messages. */
  readonly maskSecret?: Uint8Array;
}

/** The party that sends the exchange's last message ends with that message too. */
export interface Ending {
  readonly key: Bytes;
  readonly message?: Bytes;
}

/**
 * One party's run: it yields each message that needs an answer, and is resumed with the answer. It
 * wipes its secrets in a `finally`, which its caller reaches with `abandon`. It refuses the peer's
 * bytes with the code `handshake-failed`, or `invalid-public-key` for a malformed key.
 */
export type Conversation = AsyncGenerator<Bytes, Ending, Uint8Array>;

/** The initiator speaks first, and then the parties take turns. */
export interface PairExchange {
  readonly name: string;
  /** The kind of long-term key that both parties hold. */
  readonly keys: KeyScheme;
  /** The KEM of its short-lived keys, if it has one. */
  readonly ephemeralKem?: EphemeralKem;
  /** The length of each message, in order. Callers check them. */
  readonly messageLengths: readonly number[];
  initiate(setup: PairSetup): Conversation;
  respond(setup: PairSetup, firstMessage: Uint8Array): Conversation;
}

/** Wipes a conversation's secrets, if it has not ended. */
export function abandon(conversation: Conversation | undefined): void {
  void conversation?.return({ key: new Uint8Array() });
}

// A caller's KEM refuses bad bytes with errors of its own. In a room they would count against this
// member alone, so a neighbour could have it evicted and never be named.
function asRefusal(
  cause: unknown,
  code: 'invalid-public-key' | 'handshake-failed',
  what: string,
): ConclaveError {
  if (cause instanceof ConclaveError) return cause;
  return new ConclaveError(code, `The KEM failed on the peer's ${what}`, { cause });
}

export async function encapsulateToOffer(
  kem: EphemeralKem,
  ephemeralKey: Uint8Array,
): Promise<Encapsulation<Uint8Array>> {
  try {
    return await withRandom(kem.lengths.coins, (coins) => kem.encapsulate(ephemeralKey, coins));
  } catch (error) {
    throw asRefusal(error, 'invalid-public-key', 'ephemeral key');
  }
}

export async function decapsulateFromPeer(
  key: Decapsulator,
  cipherText: Uint8Array,
): Promise<Uint8Array> {
  try {
    return await key.decapsulate(cipherText);
  } catch (error) {
    throw asRefusal(error, 'handshake-failed', 'cipher text');
  }
}
