import { systemClock } from '../../src/base/clock.js';
import { decode, encode } from '../../src/base/codec.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { JoinRequest } from '../hub/hub.js';
import { type Link, type Inlet, Violation } from '../hub/types.js';
import { Journals } from '../journal/journals.js';
import { messageOf } from '../relay/listener.js';
import { PendingInlet } from '../relay/pending-inlet.js';
import { ENDED_INLET, LocalRooms, roomLabel, type RoomsEnvironment } from '../relay/rooms.js';
import type { RedisOptions } from '../relay/types.js';
import { journalStore } from './journal-store.js';
import { Lease } from './lease.js';
import { packetLayout } from './packets.js';
import { Peer } from './peer.js';

export const CUT_OFF = 'this relay is cut off from the others';
const OWNER_GONE = 'the relay that ran this room is gone';

interface Claimant {
  readonly link: Link;
  seat(owner: string): void;
}

/** What a relay counts across its terms. */
export interface Tally {
  roomsRestored: number;
  journalsUnreadable: number;
}

/** Everything that a relay serves under one lease, all of which ends with it. */
export class Term {
  readonly lease: Lease;
  readonly rooms: LocalRooms;
  readonly journals: Journals;
  readonly journalUsage: { bytes: number; readonly limit: number };
  readonly #tally: Tally;
  readonly #environment: RoomsEnvironment;
  readonly #leaseMs: number;
  readonly #onFailure: (cause: string) => void;
  readonly #peers = new Map<string, Peer>();
  /** The joins that wait to hear who owns their room, by room. */
  readonly #claims = new Map<string, Claimant[]>();

  constructor(
    redis: Required<RedisOptions>,
    environment: RoomsEnvironment,
    tally: Tally,
    onFailure: (cause: string) => void,
  ) {
    this.#tally = tally;
    this.#environment = environment;
    this.#leaseMs = redis.leaseMs;
    this.#onFailure = onFailure;
    this.lease = new Lease(redis, {
      packet: (packet) => this.#receive(packet),
      peerGone: (leaseId) => this.#dropPeer(leaseId),
      lost: onFailure,
    });
    const roomClosed = (roomId: string): void => {
      this.journals.close(roomId);
      this.#releaseIfUnused(roomId);
    };
    this.rooms = new LocalRooms({
      ...environment,
      observer: { ...environment.observer, roomClosed },
    });
    this.journalUsage = { bytes: 0, limit: redis.maxJournalBytes };
    this.journals = new Journals(this.rooms.hub, {
      store: journalStore(this.lease, redis.leaseMs + environment.limits.awayTimeoutMs),
      clock: systemClock,
      defer: (callback) => void setImmediate(callback),
      clockOrigin: () => Date.now() - performance.now(),
      usage: this.journalUsage,
      suspended: (roomId, cause) =>
        environment.logger.warn({ room: roomLabel(roomId), cause }, 'a room has no journal'),
    });
  }

  get travellerCount(): number {
    return [...this.#peers.values()].reduce((total, peer) => total + peer.travellerCount, 0);
  }

  /** Seats one of this relay's own members, here or with the room's owner. */
  join(request: JoinRequest, socket: Link): Inlet {
    const link = this.#fence(socket);
    return this.#seat(request, link, (owner) => this.#peerFor(owner).forward(request, link));
  }

  async end(reason: string): Promise<void> {
    // Resigning first stops all output, so closing the rooms sends nothing through Redis.
    const resigned = this.lease.resign();
    this.journals.abandon();
    this.rooms.close(reason);
    for (const peer of this.#peers.values()) peer.close(reason);
    this.#peers.clear();
    for (const roomId of this.#claims.keys()) this.#settle(roomId, undefined);
    await resigned;
  }

  /** Nothing leaves for a member once the lease has run out, except the advice to reconnect. */
  #fence(link: Link): Link {
    return {
      send: (frame): void => {
        if (this.lease.isHeld) link.send(frame);
      },
      close: (code, reason): void => {
        if (this.lease.isHeld || code === CLOSE.restarting) link.close(code, reason);
        else link.close(CLOSE.restarting, CUT_OFF);
      },
    };
  }

  #seat(request: JoinRequest, link: Link, elsewhere: (owner: string) => Inlet): Inlet {
    if (this.rooms.has(request.roomId)) return this.#seatHere(request, link);
    const inlet = new PendingInlet(link);
    const seat = (owner: string): void =>
      inlet.start(() =>
        owner === this.lease.id ? this.#seatHere(request, link) : elsewhere(owner),
      );
    this.#claim(request.roomId, { link, seat });
    return inlet;
  }

  #seatHere(request: JoinRequest, link: Link): Inlet {
    return this.journals.join(request, link, (held) => this.rooms.join(request, held));
  }

  #claim(roomId: string, claimant: Claimant): void {
    const waiting = this.#claims.get(roomId);
    if (waiting) {
      waiting.push(claimant);
      return;
    }
    this.#claims.set(roomId, [claimant]);
    void this.lease.claim(roomId).then(async (owner) => {
      if (owner === this.lease.id) await this.#restore(roomId);
      this.#settle(roomId, this.lease.isHeld ? owner : undefined);
    });
  }

  /** Carries on with the room that another relay left, if any did. */
  async #restore(roomId: string): Promise<void> {
    const { logger } = this.#environment;
    const room = roomLabel(roomId);
    try {
      const entries = await this.lease.readJournal(roomId);
      if (entries.length === 0 || !this.lease.isHeld) return;
      this.journals.restore(roomId, entries);
      if (!this.rooms.has(roomId)) return;
      this.#tally.roomsRestored++;
      logger.info({ room }, 'room restored');
    } catch (error) {
      if (!this.lease.isHeld) return;
      if (error instanceof Violation) {
        // This relay is full, and the journal waits for one that is not.
        for (const { link } of this.#claims.get(roomId)?.splice(0) ?? []) {
          link.close(error.code, error.message);
        }
        return;
      }
      this.#tally.journalsUnreadable++;
      logger.error({ room, cause: messageOf(error) }, 'a journal is unreadable');
      void this.lease.runOnJournal('removeJournal', roomId);
    }
  }

  #settle(roomId: string, owner: string | undefined): void {
    for (const claimant of this.#claims.get(roomId) ?? []) {
      if (owner === undefined) claimant.link.close(CLOSE.restarting, CUT_OFF);
      else claimant.seat(owner);
    }
    this.#claims.delete(roomId);
    if (owner === this.lease.id) this.#releaseIfUnused(roomId);
  }

  #releaseIfUnused(roomId: string): void {
    if (!this.rooms.has(roomId) && !this.#claims.has(roomId)) this.lease.release(roomId);
  }

  #receive(bytes: Uint8Array): void {
    try {
      const packet = decode(packetLayout, bytes);
      this.#peerFor(Buffer.from(packet.from).toString('hex')).receive(packet);
    } catch (error) {
      this.#onFailure(`a packet from another relay is unreadable: ${messageOf(error)}`);
    }
  }

  #peerFor(leaseId: string): Peer {
    const known = this.#peers.get(leaseId);
    if (known) return known;
    const from = Buffer.from(this.lease.id, 'hex');
    const peer = new Peer({
      limits: this.#environment.limits,
      // A relay that has stalled loses its lease well before this, so silence means lost packets.
      timeoutMs: 2 * this.#leaseMs,
      host: (request, link) =>
        this.#seat(request, link, () => {
          link.close(CLOSE.restarting, 'this room has moved to another relay');
          return ENDED_INLET;
        }),
      transmit: (packet) => this.lease.send(leaseId, encode(packetLayout, { ...packet, from })),
      broken: this.#onFailure,
    });
    this.#peers.set(leaseId, peer);
    return peer;
  }

  #dropPeer(leaseId: string): void {
    const peer = this.#peers.get(leaseId);
    if (!peer) return;
    this.#peers.delete(leaseId);
    this.#environment.logger.info({ lease: leaseId }, 'another relay is gone');
    peer.close(OWNER_GONE);
  }
}
