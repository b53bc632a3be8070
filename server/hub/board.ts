import { copyOf } from '../../src/base/bytes.js';
import { BOARD_SIZE } from '../../src/wire/limits.js';
import { type Occupant, Parcel } from './occupant.js';

/** The latest sealed notices that a table's members have posted, which the relay cannot read. */
export class Board {
  #notices: readonly Uint8Array[] = [];
  readonly #shownTo = new WeakSet<Occupant>();

  get notices(): readonly Uint8Array[] {
    return this.#notices;
  }

  /** One frame holds them all, so that a lock is never read without the unlock that followed it. */
  showTo(occupant: Occupant): void {
    if (this.#shownTo.has(occupant)) return;
    this.#shownTo.add(occupant);
    if (this.#notices.length > 0) occupant.send({ type: 'board', notices: this.#notices });
  }

  /** An empty frame makes a member forget every board that it has seen. */
  showAfreshTo(occupant: Occupant): void {
    occupant.send({ type: 'board', notices: [] });
    this.hideFrom(occupant);
    this.showTo(occupant);
  }

  hideFrom(occupant: Occupant): void {
    this.#shownTo.delete(occupant);
  }

  /** Tells those of `readers` who follow this board what is new on it. Returns whether anything is. */
  post(notices: readonly Uint8Array[], readers: Iterable<Occupant>): boolean {
    const fresh = notices
      .filter((it) => !this.#notices.some((held) => Buffer.compare(held, it) === 0))
      .map(copyOf);
    if (fresh.length === 0) return false;
    this.#notices = [...this.#notices, ...fresh].slice(-BOARD_SIZE);
    const parcel = new Parcel({ type: 'board', notices: fresh });
    for (const reader of readers) if (this.#shownTo.has(reader)) reader.deliver(parcel);
    return true;
  }
}
