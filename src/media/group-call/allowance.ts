import type { Clock } from '../../base/clock.js';

/** Bounds how often another member can make this one do something. */
export class Allowance {
  readonly #clock: Clock;
  readonly #burst: number;
  readonly #perSecond: number;
  #left: number;
  #countedAt: number;

  constructor(clock: Clock, limits: { readonly burst: number; readonly perSecond: number }) {
    this.#clock = clock;
    this.#burst = this.#left = limits.burst;
    this.#perSecond = limits.perSecond;
    this.#countedAt = clock.now();
  }

  take(): boolean {
    const now = this.#clock.now();
    const earned = ((now - this.#countedAt) * this.#perSecond) / 1000;
    this.#left = Math.min(this.#burst, this.#left + earned);
    this.#countedAt = now;
    if (this.#left < 1) return false;
    this.#left--;
    return true;
  }
}
