import { concatAll, decodeText, NO_BYTES, wipe } from '../../base/bytes.js';
import { entryOf, keepNewest } from '../../base/collections.js';
import { ConclaveError, describeMember } from '../../base/errors.js';
import type { Card } from '../../identity/cards.js';
import {
  type Burst,
  openPrivate,
  openSigned,
  openTagged,
  type Piece,
} from '../../messaging/bursts.js';
import { KIND, MAX_MESSAGE_BYTES } from '../../messaging/kinds.js';
import { openOldMessage } from '../../messaging/old-messages.js';
import { admits, type FromRelay } from '../../wire/frames.js';
import { MAX_MEMBERS } from '../../wire/limits.js';
import type { Admission } from './admission.js';
import type { Announcer } from './announcer.js';
import type { Context } from './effects.js';
import type { Epochs, LiveEpoch } from './epochs.js';
import { type HouseRules, withOldVersion } from './house-rules.js';
import type { Peer, Roster } from './roster.js';
import type { SeatKeys } from './seat-keys.js';

/** All the messages that have come in part. Beyond this, the largest becomes a gap. */
const MAX_PARTIAL_BYTES = 64 * 1024 * 1024;
const PIECE_MEMORY_BYTES = 256;

/** One sender's messages to everyone, or to this member. */
interface Lane {
  readonly from: Card;
  /** Unknown until the sender is first heard. */
  next: number | undefined;
  /** The start of message `next`. */
  pieces: Uint8Array[];
  length: number;
}

function costOf({ length, pieces }: Lane): number {
  return length + pieces.length * PIECE_MEMORY_BYTES;
}

interface Heard {
  readonly lanes: readonly [shared: Lane, own: Lane];
  /** Whether the app has been told of a gap since the sender's last good message. */
  isInGap: boolean;
}

export interface InboxParts {
  readonly context: Context;
  readonly roster: Roster;
  readonly rules: HouseRules;
  readonly admission: Admission;
  readonly epochs: Epochs;
  readonly announcer: Announcer;
}

/** Opens what is delivered to one seat, and keeps each sender's messages in order, once, or reports a gap. */
export class Inbox {
  readonly #parts: InboxParts;
  readonly #heard = new WeakMap<Card, Heard>();
  /**
   * How far each sender's messages to everyone were read, on this seat or an earlier one. It goes by
   * member id, since a relay can make the roster forget a card and open it again.
   */
  readonly #reached: Map<string, number>;
  readonly #partial = new Set<Lane>();
  #partialBytes = 0;

  constructor(parts: InboxParts, former?: Inbox) {
    this.#parts = parts;
    this.#reached = former ? former.#reached : new Map<string, number>();
  }

  receive(frame: FromRelay<'deliver'>, seatKeys: SeatKeys): void {
    const { roster, rules, epochs, announcer } = this.#parts;
    const epoch = epochs.find(frame.serial);
    const sender = epoch ? epoch.peerOf(frame.seat) : roster.peerAt(frame.seat);
    if (sender && sender === epoch?.attempt.self) return;
    if (!sender) {
      announcer.gap(undefined, undefined);
      return;
    }
    const { card } = sender;
    const heard = this.#heardOf(card);
    const isReadable = epoch && !rules.exclusionOf(card);
    const opened = isReadable ? this.#open(frame, epoch, sender, seatKeys) : undefined;
    if (!epoch || !opened) {
      if (isReadable) this.#warn(card, 'it is damaged or forged');
      if (!heard.isInGap) announcer.gap(card, undefined);
      heard.isInGap = true;
      return;
    }
    heard.isInGap = false;
    const { burst } = opened;
    const lane = heard.lanes[burst.isPrivate ? 1 : 0];
    // A member that came back on a new seat may have spoken before it found this one again.
    const missedEarlier =
      lane.next === undefined &&
      (opened.missedEarlier || (burst.earlierSerial > 0 && roster.knewFormerSeatOf(card)));
    if (missedEarlier) announcer.gap(card, undefined);
    lane.next ??= missedEarlier ? burst.sequence : burst.firstSequence;
    const { id } = card.member;
    const least = burst.isPrivate ? burst.firstSequence : (this.#reached.get(id) ?? 0);
    lane.next = Math.max(lane.next, least);
    burst.pieces.forEach((piece, i) => {
      const data = this.#assemble(lane, burst.sequence + i, piece);
      if (data) this.#take(epoch, card, { ...piece, data }, burst.isPrivate);
    });
    if (burst.isPrivate) return;
    this.#reached.delete(id);
    keepNewest(this.#reached.set(id, lane.next), 2 * MAX_MEMBERS);
  }

  /** A message whose sender has gone before its end is a gap. */
  prune(isNeeded: (card: Card) => boolean): void {
    for (const lane of this.#partial)
      if (!isNeeded(lane.from)) this.#skip(lane, (lane.next ?? 0) + 1);
  }

  #heardOf(from: Card): Heard {
    const lane = (): Lane => ({ from, next: undefined, pieces: [], length: 0 });
    return entryOf(this.#heard, from, (): Heard => ({ lanes: [lane(), lane()], isInGap: false }));
  }

  /** `missedEarlier` says whether the sender spoke before this epoch, under one that this member shared. */
  #open(
    { form, message, tag }: FromRelay<'deliver'>,
    epoch: LiveEpoch,
    sender: Peer,
    seatKeys: SeatKeys,
  ): { burst: Burst; missedEarlier: boolean } | undefined {
    const { roster, epochs } = this.#parts;
    const { schedule, view } = epoch;
    const { card } = sender;
    const first = epochs.firstSharedWith(sender) ?? { number: Infinity, serial: Infinity };
    if (form === 'old') {
      const old = openOldMessage({ schedule, sender: card }, message, roster.verifierOf(card));
      if (!old) return undefined;
      const { sequence, firstSequence, epochsBack, kind, data } = old;
      const pieces = [{ kind, topic: NO_BYTES, offset: 0, total: data.length, data }];
      const burst = { isPrivate: false, sequence, firstSequence, earlierSerial: 0, pieces };
      return { burst, missedEarlier: epochsBack > 0 && epochsBack <= view.number - first.number };
    }
    const key = schedule.burstKey(card);
    const pairKeys = seatKeys.messageKeysOf(sender);
    const burst =
      form === 'signed'
        ? openSigned(key, message, roster.verifierOf(card))
        : form === 'tagged'
          ? openTagged(key, message, tag, pairKeys)
          : openPrivate(key, message, pairKeys);
    return burst && { burst, missedEarlier: burst.earlierSerial >= first.serial };
  }

  /** Returns the message that this piece completes, if any. */
  #assemble(lane: Lane, sequence: number, { offset, total, data }: Piece): Uint8Array | undefined {
    const next = lane.next ?? sequence;
    if (sequence < next || (sequence === next && offset > 0 && offset < lane.length))
      return undefined;
    if (sequence > next || offset === 0) this.#skip(lane, sequence);
    const end = offset + data.length;
    if (end < total) this.#makeRoom(data.length);
    if (offset !== lane.length || end > total || total > MAX_MESSAGE_BYTES) {
      this.#skip(lane, sequence + 1);
      return undefined;
    }
    if (end === total && offset === 0) {
      lane.next = sequence + 1;
      return data;
    }
    // A copy, or a small piece could keep a large burst alive.
    lane.pieces.push(2 * data.length < data.buffer.byteLength ? data.slice() : data);
    lane.length = end;
    this.#partial.add(lane);
    this.#partialBytes += data.length + PIECE_MEMORY_BYTES;
    if (end < total) return undefined;
    const whole = concatAll(lane.pieces);
    lane.next = sequence + 1;
    this.#skip(lane, sequence + 1);
    return whole;
  }

  /** The sender that holds most gives way, so that one member cannot use up the others' share. */
  #makeRoom(bytes: number): void {
    while (this.#partialBytes + bytes > MAX_PARTIAL_BYTES && this.#partial.size > 0) {
      const largest = [...this.#partial].reduce((a, b) => (costOf(a) >= costOf(b) ? a : b));
      this.#skip(largest, (largest.next ?? 0) + 1);
    }
  }

  /** Drops any part of a message, and goes on at `sequence`. */
  #skip(lane: Lane, sequence: number): void {
    const missed = sequence - (lane.next ?? sequence);
    if (missed > 0) this.#parts.announcer.gap(lane.from, missed);
    lane.next = sequence;
    if (!this.#partial.delete(lane)) return;
    this.#partialBytes -= costOf(lane);
    for (const piece of lane.pieces.splice(0)) wipe(piece);
    lane.length = 0;
  }

  #take(epoch: LiveEpoch, from: Card, { kind, topic, data }: Piece, isPrivate: boolean): void {
    const { rules, admission, announcer } = this.#parts;
    if (kind === KIND.notice) {
      // An epoch that is hidden from the app may hold a seat that this member refuses.
      if (!admits(admission.verdictOn(epoch.peerOf(from)))) return;
      const notice = rules.verify(withOldVersion(data));
      if (notice) rules.accept(notice);
      else this.#warn(from, 'it is a notice without the authority of the host');
    } else if (kind === KIND.text || kind === KIND.bytes || kind === KIND.stream) {
      const name = topic.length > 0 ? decodeText(topic) : '';
      announcer.message(epoch, {
        from: from.member,
        kind,
        topic: name,
        data,
        isPrivate,
        epoch: epoch.view,
      });
    }
  }

  #warn({ member }: Card, problem: string): void {
    const text = `A message sent as ${describeMember(member)} was dropped: ${problem}`;
    this.#parts.context.warn(new ConclaveError('bad-message', text, { members: [member] }));
  }
}
