// Only a member that has had an epoch at a table speaks to it. Another's notices wait until then.
import { copyOf } from '../../src/base/bytes.js';
import { BOARD_SIZE } from '../../src/wire/limits.js';
import type { Occupant } from './occupant.js';
import type { PostOffice } from './post-office.js';

/** A notice's echo earns its poster more requests, so even an empty one must cost something. */
const LEAST_NOTICE_BYTES = 4096;

export class Posting {
  readonly #post: PostOffice;
  readonly #occupants: ReadonlyMap<number, Occupant>;
  readonly #waiting = new Map<Occupant, Uint8Array[]>();

  constructor(post: PostOffice, occupants: ReadonlyMap<number, Occupant>) {
    this.#post = post;
    this.#occupants = occupants;
  }

  /** The poster always gets its notice back. */
  take(poster: Occupant, notice: Uint8Array): void {
    poster.flow.countBytes(Math.max(LEAST_NOTICE_BYTES, notice.length));
    if (this.#mayPost(poster)) {
      if (this.#pin(poster, [notice])) return;
    } else if (this.#post.latestSerialOf(poster) > 0) {
      const earlier = this.#waiting.get(poster) ?? [];
      this.#waiting.set(poster, [...earlier, copyOf(notice)].slice(-BOARD_SIZE));
    }
    poster.send({ type: 'board', notices: [notice] });
  }

  proceed(): void {
    for (const [poster, notices] of this.#waiting) {
      if (this.#mayPost(poster)) this.#pin(poster, notices);
      else if (!poster.hasLeft) continue;
      this.#waiting.delete(poster);
    }
  }

  #mayPost(poster: Occupant): boolean {
    const hasEpoch = poster.isKeyed || this.#post.latestSerialOf(poster) === poster.known?.serial;
    return hasEpoch && poster.table !== undefined;
  }

  #pin({ table }: Occupant, notices: readonly Uint8Array[]): boolean {
    return table?.board.post(notices, this.#occupants.values()) === true;
  }
}
