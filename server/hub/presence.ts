// Notices who is away, tells the others, and says when a seat has been away for too long.
import { presenceOf } from './announce.js';
import type { Occupant } from './occupant.js';
import type { PostOffice } from './post-office.js';
import type { HubEnvironment } from './types.js';

const IDLE_PING_MS = 15_000;
/** A member that has been sent something is pinged sooner. */
const BUSY_PING_MS = 3000;
const SILENT_MS = 5000;
/** A shorter absence is not announced. */
const ANNOUNCE_MS = 1000;
/** A member that reads, but ever more slowly than its control frames come, is dropped at this multiple. */
const READING_BACKLOG_FACTOR = 8;

export class Presence {
  readonly #environment: HubEnvironment;
  readonly #post: PostOffice;
  readonly #changed: Occupant[] = [];

  constructor(environment: HubEnvironment, post: PostOffice) {
    this.#environment = environment;
    this.#post = post;
  }

  /** Returns whether it had been away. */
  hear(occupant: Occupant): boolean {
    const wasAway = occupant.awaySince !== undefined;
    occupant.pulse.heardAt = this.#environment.clock.now();
    occupant.awaySince = undefined;
    return wasAway;
  }

  lose(occupant: Occupant): void {
    occupant.link = undefined;
    occupant.mailbox.connect(undefined);
    occupant.pulse.notePong();
    occupant.awaySince ??= this.#environment.clock.now();
  }

  /** Returns why the seat must end, if it must. */
  check(occupant: Occupant): string | undefined {
    const { clock, limits } = this.#environment;
    const { pulse, mailbox } = occupant;
    const now = clock.now();
    if (now - pulse.heardAt >= (mailbox.backlogBytes > 0 ? BUSY_PING_MS : IDLE_PING_MS))
      occupant.ping();
    if (pulse.hasBeenSilentFor(SILENT_MS)) occupant.awaySince ??= now;
    const awayMs = now - (occupant.awaySince ?? Infinity);
    if (occupant.isShownAway ? awayMs < 0 : awayMs >= ANNOUNCE_MS) this.#noteChange(occupant);

    if (awayMs >= limits.awayTimeoutMs) return `it was away for over ${limits.awayTimeoutMs} ms`;
    const factor = this.#post.isReading(occupant) ? READING_BACKLOG_FACTOR : 1;
    if (mailbox.backlogBytes <= factor * limits.maxBacklogBytes) return undefined;
    return `over ${limits.maxBacklogBytes} bytes were waiting for it`;
  }

  /** Tells the room of the changes that `check` has found. When a network fails, they are many. */
  announce(occupants: ReadonlyMap<number, Occupant>): void {
    const changed = this.#changed.splice(0);
    for (const parcel of [presenceOf(changed, true), presenceOf(changed, false)]) {
      if (!parcel) continue;
      for (const other of occupants.values()) if (other.known) other.deliver(parcel);
    }
  }

  #noteChange(occupant: Occupant): void {
    occupant.isShownAway = !occupant.isShownAway;
    this.#changed.push(occupant);
  }
}
