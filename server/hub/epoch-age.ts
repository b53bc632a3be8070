import type { Clock } from '../../src/base/clock.js';
import { roomAgeOf } from './key-desk.js';
import type { Lineup } from './lineup.js';
import type { Occupant } from './occupant.js';

/** The age of the oldest sign of life behind a table's latest epoch, as far as its keeper can be believed. */
export class EpochAge {
  ms = 0;
  readonly #clock: Clock;
  /** When an epoch last rested on every seat's own word. */
  #provenAt: number;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#provenAt = clock.now();
  }

  noteWholeRing(): void {
    this.ms = 0;
    this.#provenAt = this.#clock.now();
  }

  /** A keeper that overstates the age must neither stop the room for good, nor have a seat ended. */
  noteHandOver({ roster }: Lineup, keeper: Occupant, claimedMs: number): void {
    const now = this.#clock.now();
    const eighthMs = roomAgeOf(roster) / 8;
    if (roster.every((it) => it === keeper || it.seatKey?.provenTo.has(keeper)))
      this.#provenAt = now;
    this.ms = Math.min(claimedMs, now - this.#provenAt + 3 * eighthMs);
    if (claimedMs > 6 * eighthMs) keeper.pulse.noteLate();
  }
}
