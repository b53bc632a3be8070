import { Alarm, type Clock } from '../../src/base/clock.js';
import { PACKET, type Packet } from './packets.js';

/** Keeps a relay far below the backlog at which Redis cuts a subscriber off. */
export const WINDOW_BYTES = 1024 * 1024;
const PIECE_BYTES = 256 * 1024;
const ACKNOWLEDGE_AFTER_BYTES = WINDOW_BYTES / 4;
const ACKNOWLEDGE_AFTER_MS = 100;
const NOTHING: Uint8Array = new Uint8Array();

export interface TrunkEnds {
  takeBatch(): Uint8Array | undefined;
  deliverBatch(batch: Uint8Array): void;
  transmit(packet: Omit<Packet, 'from'>): void;
  /** Something that this side sent has not arrived. */
  broken(cause: string): void;
}

function distance(from: number, to: number): number {
  return (to - from) >>> 0;
}

/** Batches to and from one other relay: in order, within a window, and never lost unnoticed. */
export class Trunk {
  readonly #ends: TrunkEnds;
  readonly #timeoutMs: number;
  readonly #stallAlarm: Alarm;
  readonly #acknowledgeAlarm: Alarm;
  #unsent = NOTHING;
  #sentOffset = 0;
  #confirmedOffset = 0;
  #receivedOffset = 0;
  #acknowledgedOffset = 0;
  #pieces: Uint8Array[] = [];
  #isClosed = false;

  constructor(clock: Clock, timeoutMs: number, ends: TrunkEnds) {
    this.#ends = ends;
    this.#timeoutMs = timeoutMs;
    this.#stallAlarm = new Alarm(clock);
    this.#acknowledgeAlarm = new Alarm(clock);
  }

  /** Sends as much as the window allows. */
  flush(): void {
    while (!this.#isClosed && this.#bytesInFlight() < WINDOW_BYTES) {
      const batch = this.#unsent.length > 0 ? this.#unsent : this.#ends.takeBatch();
      if (!batch) break;
      const isLast = batch.length <= PIECE_BYTES;
      this.#unsent = isLast ? NOTHING : batch.subarray(PIECE_BYTES);
      this.#transmit(isLast ? PACKET.lastPiece : PACKET.piece, batch.subarray(0, PIECE_BYTES));
    }
    if (this.#isClosed || this.#bytesInFlight() === 0 || this.#stallAlarm.isSet) return;
    this.#stallAlarm.set(this.#timeoutMs, () => {
      this.#ends.broken('another relay acknowledged nothing');
    });
  }

  receive({ kind, offset, receivedOffset, payload }: Omit<Packet, 'from'>): void {
    if (kind === PACKET.gap) {
      this.#ends.broken('another relay missed a packet');
      return;
    }
    if (offset !== this.#receivedOffset) {
      this.#transmit(PACKET.gap, NOTHING);
      return;
    }
    if (receivedOffset !== this.#confirmedOffset) this.#stallAlarm.clear();
    this.#confirmedOffset = receivedOffset;
    if (payload.length > 0) this.#accept(payload, kind === PACKET.lastPiece);
    this.flush();
  }

  close(): void {
    this.#isClosed = true;
    this.#stallAlarm.clear();
    this.#acknowledgeAlarm.clear();
  }

  #bytesInFlight(): number {
    return distance(this.#confirmedOffset, this.#sentOffset);
  }

  #accept(piece: Uint8Array, isLast: boolean): void {
    this.#receivedOffset = (this.#receivedOffset + piece.length) >>> 0;
    if (distance(this.#acknowledgedOffset, this.#receivedOffset) >= ACKNOWLEDGE_AFTER_BYTES) {
      this.#transmit(PACKET.piece, NOTHING);
    } else if (!this.#acknowledgeAlarm.isSet) {
      this.#acknowledgeAlarm.set(ACKNOWLEDGE_AFTER_MS, () => this.#transmit(PACKET.piece, NOTHING));
    }
    this.#pieces.push(piece);
    if (!isLast) return;
    const pieces = this.#pieces;
    this.#pieces = [];
    this.#ends.deliverBatch(pieces.length === 1 ? piece : Buffer.concat(pieces));
  }

  #transmit(kind: number, payload: Uint8Array): void {
    const offset = this.#sentOffset;
    this.#sentOffset = (offset + payload.length) >>> 0;
    this.#acknowledgedOffset = this.#receivedOffset;
    this.#acknowledgeAlarm.clear();
    this.#ends.transmit({ kind, offset, receivedOffset: this.#receivedOffset, payload });
  }
}
