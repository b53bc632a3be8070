import { copyOf, NO_BYTES } from '../../base/bytes.js';
import { ConclaveError, describeMember } from '../../base/errors.js';
import { MAX_PIECES, type Piece } from '../../messaging/bursts.js';
import { KIND } from '../../messaging/kinds.js';
import { sealedLength } from '../../messaging/old-messages.js';
import { giveBack } from '../../messaging/spares.js';
import { SEND_WINDOW_BYTES, SEND_WINDOW_FRAMES } from '../../wire/limits.js';
import { needsNewWire, violation } from './close-reasons.js';
import type { Connection } from './connection.js';
import type { Context } from './effects.js';
import type { LiveEpoch } from './epochs.js';
import type { PairKeys } from './pair-keys.js';
import type { Peer } from './roster.js';
import { type Mark, type SealedFrame, Sealer } from './sealer.js';
import { type Pending, SendQueue } from './send-queue.js';

/** How long a message waits for the room, or for the relay's word that it has it. */
const MAX_WAIT_MS = 120_000;
/** The version, the type and the length in a version 1 `send` frame, and the header of a version 2 one. */
const OLD_HEADER_BYTES = 6;
const HEADER_BYTES = 19;
const OLD_WINDOW_BYTES = 256 * 1024;
const LEAST_FRAME_BYTES = 16 * 1024;
const MOST_FRAME_BYTES = 256 * 1024;
/** More than all that a burst adds to its pieces, but for a signature or tags. */
const BURST_OVERHEAD_BYTES = 512;
const PIECE_OVERHEAD_BYTES = 14;
const LEAST_PIECE_BYTES = 1024;

/** A `send` frame that the relay has not acknowledged, and what it takes to undo it. */
interface InFlight {
  readonly bytes: number;
  readonly parts: readonly {
    readonly message: Pending;
    readonly offset: number;
    readonly isLast: boolean;
  }[];
  readonly markBefore: Mark | undefined;
  readonly openingTo: Peer | undefined;
}

/** Sends the queue's messages as fast as the link takes them, and again if the relay did not get them. */
export class Outbox {
  readonly queue: SendQueue;
  /** Since when the relay has owed an acknowledgement. */
  owedSince = Infinity;
  readonly #context: Context;
  readonly #connection: Connection;
  #sealer: Sealer;
  #pairs: PairKeys | undefined;
  #inFlight: InFlight[] = [];
  #bytesInFlight = 0;
  #acknowledged = 0;
  #progressAt = -Infinity;
  /** Messages for everyone that were given up on, of which no later message has told the receivers. */
  #unreported = 0;

  constructor(context: Context, connection: Connection) {
    this.queue = new SendQueue(context);
    this.#context = context;
    this.#connection = connection;
    this.#sealer = new Sealer(context, 0);
  }

  /** Under a new id, a message that may have arrived would arrive twice. So it fails, and leaves a gap. */
  endSeat(): void {
    this.#rewind(this.#acknowledged);
    const text = 'The connection ended before the relay confirmed the message. It may have arrived';
    const failed = this.queue.failAll(
      new ConclaveError('not-delivered', text),
      (it) => it.sequence !== undefined,
    );
    this.#unreported += failed.filter(
      ({ receiver, kind }) => !receiver && kind !== KIND.notice,
    ).length;
    this.#sealer = new Sealer(this.#context, this.#unreported);
    if (this.#unreported === 0 || this.queue.next?.kind === KIND.nothing) return;
    this.queue.putBack(
      this.queue.create({ kind: KIND.nothing, topic: NO_BYTES, data: NO_BYTES }),
      0,
    );
  }

  /** A new relay has none of what was on its way. Receivers drop what they have already had. */
  beginStay(pairs: PairKeys): void {
    this.#rewind(this.#acknowledged);
    for (const message of this.queue.begun) message.offset = 0;
    this.#sealer.endStay();
    this.#acknowledged = 0;
    this.#pairs = pairs;
  }

  /** The relay has taken this many frames, and none after them. */
  goBack(accepted: number): void {
    if (accepted < this.#acknowledged || accepted > this.#acknowledged + this.#inFlight.length) {
      this.#unreported += Math.max(0, this.#acknowledged - accepted);
      throw violation('it has lost count of the messages');
    }
    this.#rewind(accepted);
  }

  acknowledge(accepted: number): void {
    const count = accepted - this.#acknowledged;
    if (count < 0 || count > this.#inFlight.length)
      throw violation('it acknowledged a message never sent');
    if (count === 0) return;
    const { now } = this.#context;
    for (const { bytes, parts } of this.#inFlight.splice(0, count)) {
      this.#bytesInFlight -= bytes;
      this.#connection.window.noteCarried(bytes, now);
      for (const { message, isLast } of parts)
        if (isLast) this.queue.settle(message, { value: undefined });
    }
    this.#acknowledged = accepted;
    this.#progressAt = now;
    this.owedSince = this.#inFlight.length > 0 ? now : Infinity;
  }

  /** Gives up on messages that have waited too long. A queue that is moving times nothing out. */
  expire(): void {
    const waitMs = Math.max(MAX_WAIT_MS, this.#connection.awayMs);
    for (let oldest = this.queue.oldest; oldest; oldest = this.queue.oldest) {
      if (!this.#context.isDue(Math.max(oldest.queuedAt, this.#progressAt) + waitMs)) return;
      const wasSent = oldest.sequence !== undefined;
      const text = wasSent
        ? `The relay did not confirm the message within ${waitMs / 1000} s. It may have arrived`
        : `The message was not sent: the room was not ready for ${waitMs / 1000} s`;
      if (wasSent && !oldest.receiver) this.#unreported++;
      this.queue.settle(oldest, { error: new ConclaveError('not-delivered', text) });
    }
  }

  /**
   * For old members: a new notice, or one that the relay did not take. It needs no sendable epoch,
   * since a notice tells a leaver nothing that the invite does not.
   */
  sendNotice(epoch: LiveEpoch, notice: Uint8Array | Pending): void {
    const { queue } = this;
    const message =
      'kind' in notice
        ? notice
        : queue.create({ kind: KIND.notice, topic: NO_BYTES, data: copyOf(notice) });
    // Under a later number, a message that may have arrived would arrive twice.
    for (const it of [...queue.begun]) {
      if (it === message) break;
      if (it.receiver || it.sequence === undefined) continue;
      const text =
        'A notice overtook the message before the relay confirmed it. It may have arrived';
      queue.settle(it, { error: new ConclaveError('not-delivered', text) });
    }
    queue.remove(message);
    try {
      this.#sendOld(epoch, message);
    } catch (error) {
      this.queue.settle(message, { error });
      throw error;
    }
  }

  flush(epoch: LiveEpoch): void {
    const pairs = this.#pairs;
    while (pairs && this.hasRoom) {
      const opening = pairs.takeOpening();
      const message = this.queue.next;
      try {
        if (opening && epoch.peerOf(opening.peer.seat) !== opening.peer) {
          // The relay would drop it, and the seat may yet come back.
          pairs.revoke(opening.peer);
        } else if (opening) {
          const frame = {
            form: 'opening',
            to: opening.peer.seat,
            tags: NO_BYTES,
            message: opening.opening,
          } as const;
          this.#transmit(epoch, frame, [], this.#sealer.mark, opening.peer);
        } else if (!message || !this.#send(epoch, pairs, message)) {
          return;
        }
      } catch (error) {
        if (!message || !(error instanceof ConclaveError)) throw error;
        this.queue.settle(message, { error });
      }
    }
  }

  get hasRoom(): boolean {
    const { oldWire, window } = this.#connection;
    const limit = oldWire
      ? OLD_WINDOW_BYTES
      : Math.min(SEND_WINDOW_BYTES, window.bytesAt(this.#context.now));
    return this.#inFlight.length < SEND_WINDOW_FRAMES && this.#bytesInFlight < limit;
  }

  /** Throws if the message can never go under this epoch. */
  #check({ oldMember }: LiveEpoch, { data, topic, kind, receiver }: Pending): void {
    const { oldWire, maxFrameBytes } = this.#connection;
    const old = receiver ? (receiver.details ? undefined : receiver) : oldMember;
    if (old && (receiver || topic.length > 0 || kind === KIND.stream)) {
      const what = kind === KIND.stream ? 'A stream' : receiver ? 'A private message' : 'A topic';
      throw needsNewWire(what, oldWire ? undefined : old.member);
    }
    const header = old && !oldWire ? HEADER_BYTES : OLD_HEADER_BYTES;
    const limit =
      maxFrameBytes - header - sealedLength(this.#context.credentials.suite.signature, 0);
    if (data.length > limit && kind !== KIND.stream) {
      throw new ConclaveError(
        'message-too-large',
        `This relay takes messages of at most ${limit} bytes`,
      );
    }
  }

  /** Returns false if the message must wait for a pair key. */
  #send(epoch: LiveEpoch, pairs: PairKeys, first: Pending): boolean {
    const { receiver } = first;
    if (!receiver && epoch.oldMember) {
      this.#sendOld(epoch, first);
      return true;
    }
    this.#check(epoch, first);
    const peer = receiver && epoch.peerOf(receiver);
    if (receiver && (!peer || pairs.isUnreachable(peer))) {
      const { member } = receiver;
      const text = `${describeMember(member)} ${peer ? 'has no valid seat key' : 'is no longer in the room'}`;
      throw new ConclaveError(peer ? 'not-delivered' : 'unknown-member', text, {
        members: [member],
      });
    }
    const pairKey = peer && pairs.keyFor(peer);
    if (peer && !pairKey) return false;
    const { mark } = this.#sealer;
    const sequence = this.#sealer.number(first);
    const { pieces, parts } = this.#gather(epoch, first, sequence);
    const frame =
      peer && pairKey
        ? this.#sealer.sealForOne(epoch, peer, pairKey, sequence, pieces)
        : this.#sealer.sealForAll(epoch, pairs, sequence, pieces);
    if (!receiver) this.#unreported = 0;
    this.#transmit(epoch, frame, parts, mark);
    return true;
  }

  /** Fills one frame with `first` and the messages after it that go the same way. */
  #gather(
    epoch: LiveEpoch,
    first: Pending,
    sequence: number,
  ): { pieces: Piece[]; parts: InFlight['parts'] } {
    const { window, maxFrameBytes } = this.#connection;
    const proofBytes = Math.max(this.#context.credentials.suite.signature.lengths.signature, 2048);
    const wanted = Math.max(
      LEAST_FRAME_BYTES,
      Math.min(MOST_FRAME_BYTES, window.bytesAt(this.#context.now) / 4),
    );
    // The relay names the limit, and may name one that leaves no room.
    const most = Math.max(LEAST_PIECE_BYTES, maxFrameBytes - proofBytes - BURST_OVERHEAD_BYTES);
    let room = Math.floor(Math.min(wanted, most));
    const pieces: Piece[] = [];
    const parts: InFlight['parts'][number][] = [];
    for (let message: Pending | undefined = first; message; message = this.queue.next) {
      const { kind, topic, data, offset } = message;
      if (message !== first) {
        const fits =
          data.length + topic.length + PIECE_OVERHEAD_BYTES <= room && pieces.length < MAX_PIECES;
        if (!fits || offset > 0 || message.receiver !== first.receiver || epoch.oldMember) break;
        if (this.#sealer.number(message) !== sequence + pieces.length) {
          this.queue.putBack(message, 0);
          break;
        }
      }
      const end = Math.min(data.length, offset + room);
      const isLast = end === data.length;
      pieces.push({ kind, topic, offset, total: data.length, data: data.subarray(offset, end) });
      parts.push({ message, offset, isLast });
      room -= end - offset + topic.length + PIECE_OVERHEAD_BYTES;
      if (isLast) this.queue.take(message);
      else this.queue.putBack(message, end);
      if (!isLast) break;
    }
    return { pieces, parts };
  }

  #sendOld(epoch: LiveEpoch, message: Pending): void {
    this.#check(epoch, message);
    const { mark } = this.#sealer;
    const frame = this.#sealer.sealOld(epoch, message);
    this.queue.take(message);
    this.#unreported = 0;
    this.#transmit(epoch, frame, [{ message, offset: 0, isLast: true }], mark);
  }

  #transmit(
    epoch: LiveEpoch,
    frame: SealedFrame,
    parts: InFlight['parts'],
    markBefore: Mark | undefined,
    openingTo?: Peer,
  ): void {
    const bytes = frame.message.length + frame.tags.length;
    const number =
      this.#acknowledged + this.#inFlight.push({ bytes, parts, markBefore, openingTo });
    this.#bytesInFlight += bytes;
    this.owedSince = Math.min(this.owedSince, this.#context.now);
    this.#connection.send({ type: 'send', number, serial: epoch.attempt.serial, ...frame });
    giveBack(frame.message);
  }

  #rewind(accepted: number): void {
    for (const { bytes, parts, markBefore, openingTo } of this.#inFlight
      .splice(accepted - this.#acknowledged)
      .reverse()) {
      this.#bytesInFlight -= bytes;
      this.#sealer.mark = markBefore;
      if (openingTo) this.#pairs?.revoke(openingTo);
      for (const { message, offset } of parts.toReversed()) this.queue.putBack(message, offset);
    }
    this.owedSince = this.#inFlight.length > 0 ? this.#context.now : Infinity;
  }
}
