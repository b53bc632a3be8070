import type { Clock } from '../../src/base/clock.js';

const ASSUMED_ROUND_TRIP_MS = 250;
/** A member that is slower than this holds no ring up. */
const PROMPT_ROUND_TRIP_MS = 350;
const LEFT_OUT_MS = 30_000;

/** How quickly one member answers. */
export class Pulse {
  heardAt: number;
  /** It is left out of rings until then. */
  lateUntil = 0;
  readonly #clock: Clock;
  /** The last two. The lesser counts, so that one stall does not mark a member as slow. */
  #roundTrips: readonly number[] = [];
  #pingedAt: number | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.heardAt = clock.now();
  }

  get roundTripMs(): number {
    return this.#roundTrips.length > 0 ? Math.min(...this.#roundTrips) : ASSUMED_ROUND_TRIP_MS;
  }

  get awaitsPong(): boolean {
    return this.#pingedAt !== undefined;
  }

  get isQuick(): boolean {
    return this.#clock.now() >= this.lateUntil && this.roundTripMs <= PROMPT_ROUND_TRIP_MS;
  }

  /** Whether a ping has drawn nothing at all for this long, beyond the link's own delay. */
  hasBeenSilentFor(ms: number): boolean {
    if (this.#pingedAt === undefined) return false;
    const since = Math.max(this.#pingedAt, this.heardAt);
    return this.#clock.now() - since > ms + 2 * this.roundTripMs;
  }

  notePing(): void {
    this.#pingedAt = this.#clock.now();
  }

  /** Returns the round trip, if a ping was out. */
  notePong(): number | undefined {
    const pingedAt = this.#pingedAt;
    this.#pingedAt = undefined;
    return pingedAt === undefined ? undefined : this.#clock.now() - pingedAt;
  }

  noteRoundTrip(ms: number): void {
    this.#roundTrips = [...this.#roundTrips.slice(-1), ms];
  }

  noteLate(): void {
    this.lateUntil = this.#clock.now() + LEFT_OUT_MS;
  }
}
