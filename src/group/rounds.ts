// A group protocol is a generator: it yields each round's outbox, is resumed with that round's
// inbox, and returns the epoch secret. Ending it early wipes its secrets.
import { type Bytes, equalBytes, itemAt, NO_BYTES } from '../base/bytes.js';
import type { StaticKeyPair, StaticPublicKey } from '../kem/held-keys.js';

export const EPOCH_SECRET_BYTES = 32;

export interface Direct {
  /** The receiver in an outbox, and the sender in an inbox. */
  readonly position: number;
  readonly payload: Uint8Array;
}

export interface Outbox {
  /** The same length for every member in a given round. */
  readonly broadcast: Uint8Array;
  readonly directs: readonly Direct[];
  /** Never sent. In the last round, the epoch secret that the broadcast confirms. */
  readonly candidateSecret?: Uint8Array | undefined;
}

export interface Inbox {
  /** Every member's broadcast, in roster order. */
  readonly broadcasts: Uint8Array;
  readonly directs: readonly Direct[];
}

export interface GroupSetup {
  readonly size: number;
  readonly position: number;
  /** Commits to the suite, the room, the attempt and the ordered roster. */
  readonly context: Uint8Array;
  readonly inviteSecret: Uint8Array;
  /** Set when no member speaks wire version 1. The relay can then not recompute a commitment. */
  readonly hidesCommitments?: boolean;
  readonly own: StaticKeyPair;
  /** Throws a GroupFault if that member's key is missing or bad. */
  publicKeyAt(position: number): StaticPublicKey;
}

export type Rounds<Result> = AsyncGenerator<Outbox, Result, Inbox>;

/** A failed check. A dishonest relay can make anyone a suspect. */
export class GroupFault extends Error {
  /** One position for a member, two for an edge, none if only the relay can be at fault. */
  readonly suspects: readonly number[];

  constructor(reason: string, suspects: readonly number[]) {
    super(reason);
    this.suspects = suspects;
  }
}

/** The size of an outbox or an inbox. */
export function payloadBytes(broadcast: Uint8Array, directs: readonly Direct[]): number {
  return directs.reduce((total, { payload }) => total + payload.length, broadcast.length);
}

/** One round in which everyone broadcasts. Returns all the payloads, in roster order. */
export function* broadcastRound(
  setup: GroupSetup,
  payload: Uint8Array,
  candidateSecret?: Uint8Array,
): Generator<Outbox, Uint8Array, Inbox> {
  const { broadcasts } = yield { broadcast: payload, directs: [], candidateSecret };
  if (
    broadcasts.length !== setup.size * payload.length ||
    !equalBytes(itemAt(broadcasts, payload.length, setup.position), payload)
  ) {
    throw new GroupFault('a broadcast came back changed', []);
  }
  return broadcasts;
}

/** One round in which everyone sends to one member and hears a payload as long from another. */
export function* directRound(
  to: number,
  payload: Bytes,
  from: number,
): Generator<Outbox, Uint8Array, Inbox> {
  const { directs } = yield { broadcast: NO_BYTES, directs: [{ position: to, payload }] };
  const received = directs.find((direct) => direct.position === from)?.payload;
  if (received?.length !== payload.length) {
    throw new GroupFault('a message on a ring edge is missing or has the wrong length', [from]);
  }
  return received;
}
