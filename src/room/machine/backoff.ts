import type { RandomBytes } from '../../base/random.js';
import type { Loss } from './close-reasons.js';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 15_000;
const MAX_JOIN_BACKOFF_MS = 1600;
/** A call rides out a cut for only so long, so for its first minute it tries once a second. */
const CALL_BACKOFF_MS = 1000;
const CALL_TRIES = 80;
const MAX_JOIN_TRIES = 5;
/** Long enough for a relay to restart, and short enough for someone who mistyped its address. */
const OUTAGE_MS = 3000;
// Others can frame an honest member once or twice. One that is broken should stay away.
const MAX_EVICTIONS_IN_A_ROW = 3;

/** Decides whether, and when, to connect again. */
export class Backoff {
  readonly #random: RandomBytes;
  #hasJoined = false;
  #firstLossAt = Infinity;
  #failures = 0;
  #evictions = 0;

  constructor(random: RandomBytes) {
    this.#random = random;
  }

  /** Returns the delay in milliseconds, or nothing if the room should close. `wasIn` includes waiting. */
  after({ error, retry }: Loss, wasIn: boolean, now: number, hasCall = false): number | undefined {
    if (wasIn) {
      this.#hasJoined = true;
      this.#evictions = 0;
      if (retry !== 'after-penalty') this.#failures = 0;
    }
    if (error.code === 'evicted' && ++this.#evictions >= MAX_EVICTIONS_IN_A_ROW) return undefined;
    if (retry === 'never') return undefined;
    this.#firstLossAt = Math.min(this.#firstLossAt, now);
    const isHopeless =
      retry === 'briefly'
        ? now - this.#firstLossAt >= OUTAGE_MS
        : retry === 'if-joined' || this.#failures + 1 >= MAX_JOIN_TRIES;
    if (!this.#hasJoined && isHopeless) return undefined;
    const isUrgent = hasCall && retry !== 'after-penalty' && this.#failures < CALL_TRIES;
    const ceiling = Math.min(
      isUrgent ? CALL_BACKOFF_MS : Infinity,
      this.#hasJoined ? MAX_BACKOFF_MS : MAX_JOIN_BACKOFF_MS,
      FIRST_BACKOFF_MS * 2 ** this.#failures++,
    );
    const [high = 0, low = 0] = this.#random(2);
    return (ceiling * (1 + (high * 256 + low) / 2 ** 16)) / 2;
  }
}
