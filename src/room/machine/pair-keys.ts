import { type Bytes, wipe } from '../../base/bytes.js';
import type { FromRelay } from '../../wire/frames.js';
import { MAX_FETCHES } from '../../wire/limits.js';
import type { Connection } from './connection.js';
import type { Context, Task } from './effects.js';
import type { Peer } from './roster.js';
import type { OpenedKey, SeatKeys } from './seat-keys.js';

export interface Opening extends OpenedKey {
  readonly peer: Peer;
}

/** The pair keys under which this member tags and seals messages, during one stay. */
export class PairKeys {
  /** Rises whenever a key comes or goes. */
  revision = 0;
  readonly #context: Context;
  readonly #connection: Connection;
  readonly #seatKeys: SeatKeys;
  readonly #keys = new Map<Peer, Pick<OpenedKey, 'key' | 'openedAt'>>();
  readonly #wanted = new Set<Peer>();
  /** Those whose seat keys have been asked for, or whose openings wait to be sent. */
  readonly #pending = new Set<Peer>();
  readonly #openings: Opening[] = [];
  readonly #unreachable = new Set<Peer>();

  constructor(context: Context, connection: Connection, seatKeys: SeatKeys) {
    this.#context = context;
    this.#connection = connection;
    this.#seatKeys = seatKeys;
  }

  /** Whether the seat's key was lately found forged, malformed or stale. */
  isUnreachable(peer: Peer): boolean {
    return this.#unreachable.has(peer);
  }

  /** The key for a seat. If there is none, or it is old, a new one is sent for. */
  keyFor(peer: Peer): Bytes | undefined {
    const held = this.#keys.get(peer);
    const isFresh = held && this.#context.now - held.openedAt < this.#seatKeys.maxAgeMs;
    if (!isFresh && !this.#pending.has(peer) && !this.isUnreachable(peer)) this.#wanted.add(peer);
    return held?.key;
  }

  /** Asks for a few of the wanted seat keys. The relay answers only for seats that are still there. */
  fetch(isThere: (peer: Peer) => boolean): void {
    for (const peer of this.#pending) if (!isThere(peer)) this.#pending.delete(peer);
    if (this.#wanted.size === 0 || this.#pending.size > MAX_FETCHES / 2) return;
    const seats: number[] = [];
    for (const peer of this.#wanted) {
      if (this.#pending.size === MAX_FETCHES) break;
      this.#wanted.delete(peer);
      if (!isThere(peer)) continue;
      this.#pending.add(peer);
      seats.push(peer.seat);
    }
    if (seats.length > 0) this.#connection.send({ type: 'fetch', seats });
  }

  *open(peer: Peer | undefined, frame: FromRelay<'seatKey'>): Task {
    if (!peer || !this.#pending.has(peer) || this.#openings.some((it) => it.peer === peer)) return;
    const opened = yield* this.#seatKeys.open(peer, frame);
    if (opened) {
      this.#openings.push({ ...opened, peer });
    } else {
      this.#pending.delete(peer);
      this.#unreachable.add(peer);
    }
  }

  /** The caller sends it ahead of any message that uses its key. */
  takeOpening(): Opening | undefined {
    const next = this.#openings.shift();
    if (!next) return undefined;
    const { peer, key, openedAt } = next;
    this.revoke(peer);
    this.#pending.delete(peer);
    this.#keys.set(peer, { key, openedAt });
    return next;
  }

  /** For a key whose opening the relay did not take. */
  revoke(peer: Peer): void {
    wipe(this.#keys.get(peer)?.key);
    this.#keys.delete(peer);
    this.revision++;
  }

  /** Asks again, since the relay ignores a request for a seat that a running attempt leaves out. */
  noteEpoch(): void {
    const unanswered = [...this.#pending].filter(
      (it) => !this.#openings.some(({ peer }) => peer === it),
    );
    if (unanswered.length > 0)
      this.#connection.send({ type: 'fetch', seats: unanswered.map(({ seat }) => seat) });
  }

  /** Requests may have been lost with the connection. */
  resume(): void {
    for (const { key } of this.#openings.splice(0)) wipe(key);
    this.#pending.clear();
    this.revision++;
  }

  prune(isNeeded: (peer: Peer) => boolean): void {
    this.#unreachable.clear();
    const oldest = this.#context.now - 2 * this.#seatKeys.maxAgeMs;
    for (const [peer, { openedAt }] of this.#keys)
      if (openedAt < oldest || !isNeeded(peer)) this.revoke(peer);
    this.revision++;
  }
}
