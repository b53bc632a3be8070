import { SEND_WINDOW_BYTES } from './limits.js';

const LEAST_BYTES = 32 * 1024;
/** How long a frame that is sent next should wait behind those before it. */
const QUEUE_MS = 250;

/**
 * How much data may be on its way over one link: what the link has lately carried in a round trip
 * and a little more. That keeps it full, and leaves no long queue for a ping or a round to wait in.
 */
export class SendWindow {
  #leastRoundTripMs = Infinity;
  #carried = 0;
  #carriedAt = 0;

  bytesAt(now: number): number {
    return Math.min(SEND_WINDOW_BYTES, Math.max(LEAST_BYTES, this.#decayed(now)));
  }

  noteRoundTrip(ms: number): void {
    this.#leastRoundTripMs = Math.min(this.#leastRoundTripMs, ms);
  }

  noteCarried(bytes: number, now: number): void {
    this.#carried = this.#decayed(now) + bytes;
    this.#carriedAt = now;
  }

  #decayed(now: number): number {
    const roundTripMs = this.#leastRoundTripMs === Infinity ? 0 : this.#leastRoundTripMs;
    return (
      this.#carried && this.#carried * Math.exp((this.#carriedAt - now) / (roundTripMs + QUEUE_MS))
    );
  }
}
