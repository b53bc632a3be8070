import { equalBytes } from '../../src/base/bytes.js';
import { entryOf } from '../../src/base/collections.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { ReadCounts } from '../../src/wire/frames.js';
import type { Hub, JoinRequest } from '../hub/hub.js';
import type { Occupant } from '../hub/occupant.js';
import type { Link } from '../hub/types.js';
import { RoomImage } from './image.js';
import { Journal, type JournalEnvironment } from './journal.js';
import { restoreRoom } from './restore.js';

interface Entry {
  readonly journal: Journal;
  /** Restored seats that have yet to resume, by their secret's hash, and the letters that each has had. */
  readonly awaited: Map<string | undefined, { occupant: Occupant; posted: ReadCounts }>;
}

/** The journals of one hub's rooms. */
export class Journals {
  readonly #hub: Hub;
  readonly #environment: JournalEnvironment;
  readonly #entries = new Map<string, Entry>();

  constructor(hub: Hub, environment: JournalEnvironment) {
    this.#hub = hub;
    this.#environment = environment;
  }

  get suspendedCount(): number {
    return [...this.#entries.values()].filter(({ journal }) => journal.isSuspended).length;
  }

  /** Opens a room from its journal, if that has a seat. After a throw there is no room. */
  restore(roomId: string, entries: readonly Uint8Array[]): void {
    const image = new RoomImage(roomId, entries);
    if (image.seats.size === 0) return;
    const room = this.#hub.openRoom(roomId);
    try {
      restoreRoom(room, image, this.#environment.clockOrigin());
    } catch (error) {
      room.close(CLOSE.internalError, '');
      throw error;
    }
    const { journal, awaited } = this.#entryOf(roomId);
    journal.inherit(entries);
    for (const [seat, occupant] of room.contents.occupants) {
      const posted = image.seats.get(seat)?.posted;
      if (posted) awaited.set(occupant.join.seatHash, { occupant, posted });
    }
  }

  /** Calls `join` with a link that waits for the room's journal. */
  join<Result>(request: JoinRequest, link: Link, join: (link: Link) => Result): Result {
    const { roomId } = request;
    const entry = this.#entryOf(roomId);
    this.#endSeatIfAhead(entry, request);
    try {
      return join(entry.journal.hold(link));
    } finally {
      if (!this.#hub.hasRoom(roomId)) this.close(roomId);
    }
  }

  /** Call when a room has ended. */
  close(roomId: string): void {
    this.#entries.get(roomId)?.journal.close();
    this.#entries.delete(roomId);
  }

  /** Leaves every journal as it is, for other relays. */
  abandon(): void {
    for (const { journal } of this.#entries.values()) journal.abandon();
    this.#entries.clear();
  }

  #entryOf(roomId: string): Entry {
    return entryOf(this.#entries, roomId, () => ({
      journal: new Journal(roomId, () => this.#hub.roomOf(roomId), this.#environment),
      awaited: new Map(),
    }));
  }

  /** A member that has read more than the journal holds shows that the journal has lost its end. */
  #endSeatIfAhead({ awaited }: Entry, { roomId, join }: JoinRequest): void {
    const seat = awaited.get(join.seatHash);
    awaited.delete(join.seatHash);
    if (!seat || !equalBytes(join.stay, seat.occupant.stay)) return;
    if (join.read.control <= seat.posted.control && join.read.data <= seat.posted.data) return;
    this.#hub.roomOf(roomId)?.evict(seat.occupant, CLOSE.expired, 'its frames were lost');
  }
}
