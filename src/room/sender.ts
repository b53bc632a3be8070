import { ConclaveError } from '../base/errors.js';
import type { Card } from '../identity/cards.js';
import { MAX_SEQUENCE, sealedLength, sealMessage } from '../messaging/messages.js';
import type { MemberFrame } from '../wire/frames.js';
import { SEND_WINDOW_BYTES, SEND_WINDOW_MESSAGES } from '../wire/limits.js';
import { violation } from './close-reasons.js';
import type { LiveEpoch } from './epochs.js';
import type { RoomParts } from './room-parts.js';
import type { Outgoing } from './send-queue.js';

// The version, the type and the length in a `send` frame.
const FRAME_HEADER_BYTES = 6;

/** Seals one seat's messages, and tracks them until the relay acknowledges them. */
export class Sender {
  maxFrameBytes = Infinity;
  acknowledgementOwedSince = Infinity;
  readonly #parts: RoomParts;
  readonly #card: Card;
  readonly #transmit: (frame: MemberFrame) => void;
  readonly #inFlight: { readonly message: Outgoing; readonly bytes: number }[] = [];
  #bytesInFlight = 0;
  #nextSequence = 0;
  #firstSequence = 0;
  #epochsBack = 0;

  constructor(parts: RoomParts, card: Card, transmit: (frame: MemberFrame) => void) {
    this.#parts = parts;
    this.#card = card;
    this.#transmit = transmit;
  }

  get isIdle(): boolean {
    return this.#inFlight.length === 0;
  }

  get hasRoom(): boolean {
    return this.#inFlight.length < SEND_WINDOW_MESSAGES && this.#bytesInFlight < SEND_WINDOW_BYTES;
  }

  beginEpoch(): void {
    if (this.#nextSequence > this.#firstSequence) this.#epochsBack = 1;
    else if (this.#epochsBack > 0) this.#epochsBack++;
    this.#firstSequence = this.#nextSequence;
  }

  send(epoch: LiveEpoch, message: Outgoing): void {
    const { kind, data } = message;
    const { signature } = this.#parts.credentials.suite;
    const overhead = FRAME_HEADER_BYTES + sealedLength(signature, 0);
    if (data.length + overhead > this.maxFrameBytes) {
      const text = `This relay takes messages of at most ${this.maxFrameBytes - overhead} bytes`;
      message.failed(new ConclaveError('message-too-large', text));
      return;
    }
    if (this.#nextSequence > MAX_SEQUENCE) {
      const text = 'This seat has used all its message numbers. Join the room again';
      message.failed(new ConclaveError('limit-exceeded', text));
      return;
    }
    const sealed = sealMessage(
      { schedule: epoch.schedule, sender: this.#card, signature },
      {
        sequence: this.#nextSequence++,
        firstSequence: this.#firstSequence,
        epochsBack: this.#epochsBack,
        kind,
        data,
      },
      this.#parts.credentials.identity.signing.secretKey,
    );
    if (this.isIdle) this.acknowledgementOwedSince = this.#parts.clock.now();
    this.#inFlight.push({ message, bytes: sealed.length });
    this.#bytesInFlight += sealed.length;
    this.#transmit({ type: 'send', message: sealed });
  }

  acknowledge(count: number): void {
    if (count > this.#inFlight.length) throw violation('it acknowledged a message never sent');
    for (const { message, bytes } of this.#inFlight.splice(0, count)) {
      this.#bytesInFlight -= bytes;
      message.delivered();
    }
    if (count > 0) this.acknowledgementOwedSince = this.isIdle ? Infinity : this.#parts.clock.now();
  }

  /** Sending these again could deliver them twice. */
  abandon(): void {
    for (const { message } of this.#inFlight.splice(0)) {
      const text =
        'The connection ended before the relay confirmed the message. It may have arrived';
      message.failed(new ConclaveError('not-delivered', text));
    }
  }
}
