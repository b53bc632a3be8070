// Answers requests for a permit: the credentials for the servers that carry calls.
import { encodeText } from '../../src/base/bytes.js';
import { entryOf } from '../../src/base/collections.js';
import type { Occupant } from './occupant.js';
import type { Seating } from './seating.js';
import { TokenBucket } from './token-bucket.js';
import type { HubEnvironment } from './types.js';

const PERMITS_PER_SECOND = 0.2;
const PERMIT_BURST = 5;

export class PermitDesk {
  readonly #roomId: string;
  readonly #environment: HubEnvironment;
  /** Those who have asked, and may not have a permit yet. */
  readonly #waiting = new Set<Occupant>();
  readonly #rations = new Map<Occupant, TokenBucket>();

  constructor(roomId: string, environment: HubEnvironment) {
    this.#roomId = roomId;
    this.#environment = environment;
  }

  ask(occupant: Occupant): void {
    this.#waiting.add(occupant);
  }

  forget(occupant: Occupant): void {
    this.#waiting.delete(occupant);
    this.#rations.delete(occupant);
  }

  /** A request waits until its seat has had an epoch at its table, and is within its ration. */
  serve(seating: Seating): void {
    const { clock, issuePermit } = this.#environment;
    for (const occupant of this.#waiting) {
      const { table, isKeyed, link, join } = occupant;
      if (!table || !isKeyed || !link) continue;
      const newRation = (): TokenBucket => new TokenBucket(clock, PERMITS_PER_SECOND, PERMIT_BURST);
      if (!entryOf(this.#rations, occupant, newRation).take()) continue;
      this.#waiting.delete(occupant);
      // Whoever the others refuse can get a table of its own, but no way into their call.
      const side =
        table === seating.main ? '' : `/${Math.min(...table.seats.map(({ seat }) => seat))}`;
      const permit = issuePermit?.(this.#roomId + side, join.card) ?? {};
      occupant.send({ type: 'permit', json: encodeText(JSON.stringify(permit)) });
    }
  }
}
