// Chooses how each frame of messages is sealed, and numbers the messages.
import { type Bytes, NO_BYTES } from '../../base/bytes.js';
import { entryOf } from '../../base/collections.js';
import { ConclaveError } from '../../base/errors.js';
import type { Card } from '../../identity/cards.js';
import {
  type Burst,
  type Piece,
  sealPrivate,
  sealSigned,
  sealTagged,
} from '../../messaging/bursts.js';
import { MAX_SEQUENCE } from '../../messaging/kinds.js';
import { sealOldMessage } from '../../messaging/old-messages.js';
import type { FromMember } from '../../wire/frames.js';
import type { Context } from './effects.js';
import type { LiveEpoch } from './epochs.js';
import type { PairKeys } from './pair-keys.js';
import type { Peer } from './roster.js';
import type { Pending } from './send-queue.js';

/** Beyond this size, tags cost more than one signature. */
const MAX_TAGGED_MEMBERS = 128;
/** A sender is steady once it has signed this often, or once for every other seat, without a long pause. */
const LEAST_STEADY_FRAMES = 4;
const PAUSE_MS = 30_000;

export type SealedFrame = Pick<FromMember<'send'>, 'form' | 'to' | 'tags' | 'message'>;

/** Where this seat's messages to everyone stood when it first sent under an epoch. */
export interface Mark {
  readonly epoch: LiveEpoch | undefined;
  readonly firstSequence: number;
  readonly earlier: { readonly serial: number; readonly number: number } | undefined;
}

/** One seat's sequences. None ever names two messages, and no counter is used twice. */
export class Sealer {
  mark: Mark | undefined;
  readonly #context: Context;
  readonly #privateLanes = new WeakMap<Card, { readonly first: number; next: number }>();
  #nextSequence: number;
  #privateCount = 0;
  #counter = 0;
  #signedFrames = 0;
  #lastSentAt = -Infinity;
  #tagKeys: { epoch: LiveEpoch; revision: number; keys: readonly Bytes[] | undefined } | undefined;

  /** A seat whose last one lost messages skips as many numbers, which receivers report as a gap. */
  constructor(context: Context, lost: number) {
    this.#context = context;
    this.#nextSequence = lost;
  }

  /** Gives a message its sequence number, unless it has one. */
  number(message: Pending): number {
    if (message.sequence !== undefined) return message.sequence;
    if (Math.max(this.#nextSequence, this.#privateCount, this.#counter + 2 ** 16) > MAX_SEQUENCE) {
      throw new ConclaveError(
        'limit-exceeded',
        'This seat has used all its message numbers. Join the room again',
      );
    }
    if (!message.receiver) return (message.sequence = this.#nextSequence++);
    const lane = this.#laneTo(message.receiver);
    this.#privateCount++;
    return (message.sequence = lane.next++);
  }

  /** The sequence is the nonce, so a message is sealed at most once under each epoch. */
  sealOld(epoch: LiveEpoch, message: Pending): SealedFrame {
    const sequence = this.number(message);
    const { firstSequence, earlier } = this.#markFor(epoch, sequence);
    if (message.sealedOld?.epoch !== epoch) {
      const origin = { schedule: epoch.schedule, sender: epoch.attempt.self.card };
      const epochsBack = earlier ? epoch.view.number - earlier.number : 0;
      const fields = {
        sequence,
        firstSequence,
        epochsBack,
        kind: message.kind,
        data: message.data,
      };
      message.sealedOld = {
        epoch,
        bytes: sealOldMessage(origin, fields, this.#context.credentials.sign),
      };
    }
    return { form: 'old', to: 0, tags: NO_BYTES, message: message.sealedOld.bytes };
  }

  sealForOne(
    epoch: LiveEpoch,
    { seat, card }: Peer,
    pairKey: Uint8Array,
    sequence: number,
    pieces: readonly Piece[],
  ): SealedFrame {
    const burst = {
      isPrivate: true,
      sequence,
      firstSequence: this.#laneTo(card).first,
      earlierSerial: 0,
      pieces,
    };
    return { form: 'private', to: seat, ...sealPrivate(this.#nextKey(epoch), burst, pairKey) };
  }

  sealForAll(
    epoch: LiveEpoch,
    pairs: PairKeys,
    sequence: number,
    pieces: readonly Piece[],
  ): SealedFrame {
    const { firstSequence, earlier } = this.#markFor(epoch, sequence + (pieces[0]?.offset ? 1 : 0));
    const burst: Burst = {
      isPrivate: false,
      sequence,
      firstSequence,
      earlierSerial: earlier?.serial ?? 0,
      pieces,
    };
    const { peers, self } = epoch.attempt;
    const keys = this.#tagKeysFor(epoch, pairs);
    const under = this.#nextKey(epoch);
    if (!keys) {
      this.#signedFrames++;
      return { form: 'signed', to: 0, ...sealSigned(under, burst, this.#context.credentials.sign) };
    }
    // With one receiver, its pair key proves the sender with no pass to hash the data.
    const [onlyKey] = keys;
    const only = peers.length === 2 && peers.find((peer) => peer !== self);
    if (only && onlyKey)
      return { form: 'private', to: only.seat, ...sealPrivate(under, burst, onlyKey) };
    return { form: 'tagged', to: 0, ...sealTagged(under, burst, keys) };
  }

  /** Serials mean nothing to the next relay. */
  endStay(): void {
    this.mark &&= { epoch: undefined, firstSequence: 0, earlier: undefined };
    this.#tagKeys = undefined;
  }

  #nextKey({ schedule, attempt }: LiveEpoch): { key: Uint8Array; counter: number } {
    return { key: schedule.burstKey(attempt.self.card), counter: this.#counter++ };
  }

  /** A lane that was forgotten starts above all that came before, so nothing looks like a replay. */
  #laneTo(card: Card): { readonly first: number; next: number } {
    return entryOf(this.#privateLanes, card, () => ({
      first: this.#privateCount,
      next: this.#privateCount,
    }));
  }

  #markFor(epoch: LiveEpoch, sequence: number): Mark {
    const { mark } = this;
    if (mark?.epoch === epoch) return mark;
    const earlier = mark?.epoch && {
      serial: mark.epoch.attempt.serial,
      number: mark.epoch.view.number,
    };
    return (this.mark = { epoch, firstSequence: mark ? sequence : 0, earlier });
  }

  /** A pair key for every other member, if tags are worth it and all are open. */
  #tagKeysFor(epoch: LiveEpoch, pairs: PairKeys): readonly Bytes[] | undefined {
    const { now } = this.#context;
    const { peers, self } = epoch.attempt;
    if (now - this.#lastSentAt > PAUSE_MS && !this.#tagKeys?.keys) this.#signedFrames = 0;
    this.#lastSentAt = now;
    if (
      peers.length > MAX_TAGGED_MEMBERS ||
      this.#signedFrames < Math.max(LEAST_STEADY_FRAMES, peers.length / 2)
    )
      return undefined;
    if (this.#tagKeys?.epoch !== epoch || this.#tagKeys.revision !== pairs.revision) {
      const keys = peers.flatMap((peer) => (peer === self ? [] : [pairs.keyFor(peer)]));
      this.#tagKeys = {
        epoch,
        revision: pairs.revision,
        keys: keys.every((key) => key !== undefined) ? keys : undefined,
      };
    }
    return this.#tagKeys.keys;
  }
}
