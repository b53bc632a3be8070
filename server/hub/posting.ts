// Only a member that has had an epoch at a table speaks to it. Another's notice waits until then.
// One from a seat on probation is dropped, since it may be stale by the time that the seat passes.
import { copyOf } from '../../src/base/bytes.js';
import type { Occupant } from './occupant.js';
import type { PostOffice } from './post-office.js';
import type { Probation } from './probation.js';

/** A notice's echo earns its poster more requests, so even an empty one must cost something. */
const LEAST_NOTICE_BYTES = 4096;

export class Posting {
  readonly #post: PostOffice;
  readonly #probation: Probation;
  readonly #occupants: ReadonlyMap<number, Occupant>;
  readonly #waiting = new Map<Occupant, Uint8Array>();

  constructor(post: PostOffice, probation: Probation, occupants: ReadonlyMap<number, Occupant>) {
    this.#post = post;
    this.#probation = probation;
    this.#occupants = occupants;
  }

  /** The poster gets its notice back, and only then posts another. */
  take(poster: Occupant, notice: Uint8Array): void {
    poster.flow.countBytes(Math.max(LEAST_NOTICE_BYTES, notice.length));
    if (this.#probation.holds(poster)) return;
    if (this.#mayPost(poster)) this.#pin(poster, notice);
    else if (poster.known) this.#waiting.set(poster, copyOf(notice));
    else poster.send({ type: 'board', notices: [notice] });
  }

  proceed(): void {
    for (const [poster, notice] of this.#waiting) {
      if (!poster.hasLeft && !this.#probation.holds(poster)) {
        if (!this.#mayPost(poster)) continue;
        this.#pin(poster, notice);
      }
      this.#waiting.delete(poster);
    }
  }

  #mayPost(poster: Occupant): boolean {
    const hasEpoch = poster.isKeyed || this.#post.latestSerialOf(poster) === poster.known?.serial;
    return hasEpoch && poster.table !== undefined;
  }

  #pin(poster: Occupant, notice: Uint8Array): void {
    if (poster.table?.board.post([notice], this.#occupants.values())) return;
    poster.send({ type: 'board', notices: [notice] });
  }
}
