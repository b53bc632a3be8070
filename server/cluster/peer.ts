import { copyOf } from '../../src/base/bytes.js';
import { systemClock } from '../../src/base/clock.js';
import { decode } from '../../src/base/codec.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import { SEND_WINDOW_BYTES } from '../../src/wire/limits.js';
import type { JoinRequest } from '../hub/hub.js';
import type { Link, Inlet } from '../hub/types.js';
import type { RelayLimits } from '../relay/limits.js';
import { ENDED_INLET } from '../relay/rooms.js';
import { Trunk } from './trunk.js';
import { decodeJoin, encodeJoin } from './join-record.js';
import { Outbox, type Passenger } from './outbox.js';
import { batchLayout, type Packet, type PeerRecord, RECORD } from './packets.js';

/** With this much waiting for another relay, no further member is routed through it. */
const CONGESTED_BYTES = 128 * 1024 * 1024;
const CONGESTED = 'the link between relays is congested';
const NOTHING = new Uint8Array();

export interface PeerEnvironment {
  readonly limits: RelayLimits;
  readonly timeoutMs: number;
  /** Seats one of the other relay's members in a room here. */
  host(request: JoinRequest, link: Link): Inlet;
  transmit(packet: Omit<Packet, 'from'>): void;
  broken(cause: string): void;
}

/** Another relay: our members in its rooms (travellers), and its members in ours (guests). */
export class Peer {
  readonly #environment: PeerEnvironment;
  readonly #outbox = new Outbox();
  readonly #trunk: Trunk;
  readonly #travellers = new Map<number, Link>();
  readonly #guests = new Map<number, Inlet>();
  #nextId = 0;
  #isFlushDue = false;

  constructor(environment: PeerEnvironment) {
    this.#environment = environment;
    this.#trunk = new Trunk(systemClock, environment.timeoutMs, {
      takeBatch: () => this.#outbox.takeBatch(),
      deliverBatch: (batch) => {
        for (const record of decode(batchLayout, batch)) this.#apply(record);
      },
      transmit: (packet) => environment.transmit(packet),
      broken: (cause) => environment.broken(cause),
    });
  }

  get travellerCount(): number {
    return this.#travellers.size;
  }

  /** Seats one of our members in a room that the other relay owns. */
  forward(request: JoinRequest, link: Link): Inlet {
    if (this.#outbox.queuedBytes > CONGESTED_BYTES) {
      link.close(CLOSE.restarting, CONGESTED);
      return ENDED_INLET;
    }
    const traveller = { id: this.#nextId++ >>> 0, queuedBytes: 0 };
    this.#travellers.set(traveller.id, link);
    this.#post(RECORD.join, traveller, encodeJoin(request));
    return this.#inletOf(traveller, link);
  }

  receive(packet: Packet): void {
    this.#trunk.receive(packet);
  }

  close(reason: string): void {
    this.#trunk.close();
    const guests = [...this.#guests.values()];
    this.#guests.clear();
    for (const link of this.#travellers.values()) link.close(CLOSE.restarting, reason);
    this.#travellers.clear();
    for (const inlet of guests) inlet.end();
  }

  #inletOf(traveller: Passenger, link: Link): Inlet {
    // More than a member that keeps to its send window can have outstanding.
    const maxQueuedBytes = 2 * (this.#environment.limits.maxFrameBytes + SEND_WINDOW_BYTES);
    const end = (code?: number): void => {
      if (this.#travellers.delete(traveller.id)) this.#post(RECORD.end, traveller, NOTHING, code);
    };
    const receive = (frame: Uint8Array): void => {
      if (!this.#travellers.has(traveller.id)) return;
      if (traveller.queuedBytes <= maxQueuedBytes) {
        this.#post(RECORD.receive, traveller, frame);
      } else {
        end();
        link.close(CLOSE.rateLimited, 'too many frames without an answer');
      }
    };
    return { receive, end };
  }

  #apply({ kind, members, code, data }: PeerRecord): void {
    const [id = 0] = members;
    switch (kind) {
      case RECORD.join:
        this.#welcome({ id, queuedBytes: 0 }, decodeJoin(data));
        break;
      case RECORD.receive:
        this.#guests.get(id)?.receive(data);
        break;
      case RECORD.end:
        this.#dropGuest(id)?.end(code);
        break;
      case RECORD.send: {
        // A copy, or a slow reader's backlog would keep whole batches alive.
        const frame = copyOf(data);
        for (const member of members) this.#travellers.get(member)?.send(frame);
        break;
      }
      case RECORD.close:
        this.#travellers.get(id)?.close(code as CloseCode, Buffer.from(data).toString());
        this.#travellers.delete(id);
    }
  }

  #welcome(guest: Passenger, request: JoinRequest): void {
    const close = (code: CloseCode, reason: string): void => {
      const inlet = this.#dropGuest(guest.id);
      if (!inlet) return;
      this.#post(RECORD.close, guest, Buffer.from(reason), code);
      queueMicrotask(() => inlet.end());
    };
    const send = (frame: Uint8Array): void => {
      if (!this.#guests.has(guest.id)) return;
      if (guest.queuedBytes > this.#environment.limits.maxBacklogBytes) {
        close(CLOSE.restarting, CONGESTED);
      } else {
        this.#post(RECORD.send, guest, frame);
      }
    };
    // The link is used before `host` returns the inlet.
    let inlet = ENDED_INLET;
    this.#guests.set(guest.id, {
      receive: (frame) => inlet.receive(frame),
      end: (code) => inlet.end(code),
    });
    if (this.#outbox.queuedBytes > CONGESTED_BYTES) close(CLOSE.restarting, CONGESTED);
    else inlet = this.#environment.host(request, { send, close });
  }

  #dropGuest(id: number): Inlet | undefined {
    const inlet = this.#guests.get(id);
    this.#guests.delete(id);
    return inlet;
  }

  #post(kind: number, passenger: Passenger, data: Uint8Array, code?: number): void {
    this.#outbox.add(kind, passenger, data, code);
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    setImmediate(() => {
      this.#isFlushDue = false;
      this.#trunk.flush();
    });
  }
}
