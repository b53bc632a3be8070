import { decode, encode } from '../../src/base/codec.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { JoinRequest } from '../hub/hub.js';
import type { Link, Inlet } from '../hub/types.js';
import { messageOf } from '../relay/listener.js';
import { PendingInlet } from '../relay/pending-inlet.js';
import { ENDED_INLET, LocalRooms, type RoomsEnvironment } from '../relay/rooms.js';
import type { RedisOptions } from '../relay/types.js';
import { Lease } from './lease.js';
import { packetLayout } from './packets.js';
import { Peer } from './peer.js';

export const CUT_OFF = 'this relay is cut off from the others';
const OWNER_GONE = 'the relay that ran this room is gone';

/** Everything that a relay serves under one lease, all of which ends with it. */
export class Term {
  readonly lease: Lease;
  readonly rooms: LocalRooms;
  readonly #environment: RoomsEnvironment;
  readonly #leaseMs: number;
  readonly #onFailure: (cause: string) => void;
  readonly #peers = new Map<string, Peer>();
  /** The joins that wait to hear who owns their room, by room. */
  readonly #claims = new Map<string, ((owner: string | undefined) => void)[]>();

  constructor(
    redis: Required<RedisOptions>,
    environment: RoomsEnvironment,
    onFailure: (cause: string) => void,
  ) {
    this.#environment = environment;
    this.#leaseMs = redis.leaseMs;
    this.#onFailure = onFailure;
    this.lease = new Lease(redis, {
      packet: (packet) => this.#receive(packet),
      peerGone: (leaseId) => this.#dropPeer(leaseId),
      lost: onFailure,
    });
    const roomClosed = (roomId: string): void => this.#releaseIfUnused(roomId);
    this.rooms = new LocalRooms({
      ...environment,
      observer: { ...environment.observer, roomClosed },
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
    if (this.rooms.has(request.roomId)) return this.rooms.join(request, link);
    const inlet = new PendingInlet(link);
    this.#claim(request.roomId, (owner) => {
      if (owner === undefined) link.close(CLOSE.restarting, CUT_OFF);
      else if (owner === this.lease.id) inlet.start(() => this.rooms.join(request, link));
      else inlet.start(() => elsewhere(owner));
    });
    return inlet;
  }

  #claim(roomId: string, onOwner: (owner: string | undefined) => void): void {
    const waiting = this.#claims.get(roomId);
    if (waiting) {
      waiting.push(onOwner);
      return;
    }
    this.#claims.set(roomId, [onOwner]);
    void this.lease.claim(roomId).then((owner) => this.#settle(roomId, owner));
  }

  #settle(roomId: string, owner: string | undefined): void {
    for (const onOwner of this.#claims.get(roomId) ?? []) onOwner(owner);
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
