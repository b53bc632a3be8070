import type { Clock } from '../../src/base/clock.js';

/** A rate with a burst. The balance may go below zero, and the caller decides what that means. */
export class TokenBucket {
  readonly #clock: Clock;
  readonly #perMs: number;
  readonly #burst: number;
  #balance: number;
  #updatedAt: number;

  constructor(clock: Clock, perSecond: number, burst: number) {
    this.#clock = clock;
    this.#perMs = perSecond / 1000;
    this.#balance = this.#burst = burst;
    this.#updatedAt = clock.now();
  }

  /** Returns the milliseconds until the balance is back at zero. A negative cost is a refund. */
  spend(cost: number): number {
    const now = this.#clock.now();
    const refilled = Math.min(this.#burst, this.#balance + (now - this.#updatedAt) * this.#perMs);
    this.#balance = Math.min(this.#burst, refilled - cost);
    this.#updatedAt = now;
    return Math.max(0, -this.#balance / this.#perMs);
  }

  /** Spends one, unless that would take the balance below zero. */
  take(): boolean {
    if (this.spend(1) === 0) return true;
    this.spend(-1);
    return false;
  }
}
