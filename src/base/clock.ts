/** Time as the room and relay state machines see it, so that a simulation can supply its own. */
export interface Clock {
  /** Milliseconds from any origin. Never goes back. */
  now(): number;
  /** Returns a function that cancels the timer. */
  after(delayMs: number, callback: () => void): () => void;
}

// The monotonic clock may stop while a device sleeps, and the wall clock may be set back. Adding
// the largest lead seen counts sleep and ignores the setting back.
let wallClockLead = -Infinity;
/** How far the wall clock has been set back in all. Uncounted, that would hide as much later sleep. */
let setBackMs = 0;
/** The two clocks are read apart, and some browsers blur them. */
const JITTER_MS = 1000;

export const systemClock: Clock = {
  now(): number {
    const monotonic = performance.now();
    const lead = Date.now() + setBackMs - monotonic;
    if (lead < wallClockLead - JITTER_MS) setBackMs += wallClockLead - lead;
    wallClockLead = Math.max(wallClockLead, lead);
    return monotonic + wallClockLead;
  },
  after(delayMs: number, callback: () => void): () => void {
    // A deadline may have just passed, and Node 24 prints a warning for a negative delay.
    const timer = setTimeout(callback, Math.max(0, delayMs));
    return (): void => {
      clearTimeout(timer);
    };
  },
};

/** A timer that can be set again, which cancels what it was set to before. */
export class Alarm {
  readonly #clock: Clock;
  #cancel: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isSet(): boolean {
    return this.#cancel !== undefined;
  }

  set(delayMs: number, callback: () => void): void {
    this.clear();
    this.#cancel = this.#clock.after(delayMs, () => {
      this.#cancel = undefined;
      callback();
    });
  }

  clear(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}
