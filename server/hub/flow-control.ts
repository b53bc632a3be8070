import type { Clock } from '../../src/base/clock.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { MAX_MEMBERS, SEND_WINDOW_BYTES, SEND_WINDOW_FRAMES } from '../../src/wire/limits.js';
import { TokenBucket } from './token-bucket.js';
import { type HubEnvironment, Violation } from './types.js';

const REQUESTS_PER_SECOND = 5;
const REQUEST_BURST = 20;
const REQUESTED_BYTES_PER_SECOND = 256 * 1024;
// Each frame from the relay can fairly draw an answer and one request more.
const REPLIES_PER_FRAME = 2;
const MAX_REPLIES_OWED = 4 * MAX_MEMBERS;

/**
 * One member's rate limits. Over its rate a member's acknowledgements are held back, which slows
 * an honest sender. Only one that ignores the send window is cut off.
 */
export class FlowControl {
  /** How many `send` frames the relay has taken from this seat. */
  accepted = 0;
  acknowledged = 0;
  /** Set from an `again` until the member has gone back. */
  isRefusing = false;
  /** When the rate limits let the next acknowledgement go. */
  releaseAt = 0;
  readonly #clock: Clock;
  readonly #messages: TokenBucket;
  readonly #bytes: TokenBucket;
  readonly #requests: TokenBucket;
  readonly #requestedBytes: TokenBucket;
  #heldBytes = 0;
  #repliesOwed = 0;

  constructor({ clock, limits }: HubEnvironment) {
    this.#clock = clock;
    this.#messages = new TokenBucket(clock, limits.messagesPerSecond, limits.messagesPerSecond);
    this.#bytes = new TokenBucket(clock, limits.bytesPerSecond, limits.bytesPerSecond);
    this.#requests = new TokenBucket(clock, REQUESTS_PER_SECOND, REQUEST_BURST);
    this.#requestedBytes = new TokenBucket(
      clock,
      REQUESTED_BYTES_PER_SECOND,
      64 * REQUESTED_BYTES_PER_SECOND,
    );
  }

  accept(length: number): void {
    if (
      this.accepted - this.acknowledged >= SEND_WINDOW_FRAMES ||
      this.#heldBytes >= SEND_WINDOW_BYTES
    ) {
      throw new Violation(CLOSE.rateLimited, 'too many messages without an acknowledgement');
    }
    this.accepted++;
    this.#heldBytes += length;
    const delayMs = Math.max(this.#messages.spend(1), this.#bytes.spend(length));
    this.releaseAt = delayMs > 0 ? this.#clock.now() + delayMs : 0;
  }

  /** Returns how many frames that acknowledges. */
  release(): number {
    const count = this.accepted - this.acknowledged;
    this.acknowledged = this.accepted;
    this.#heldBytes = 0;
    return count;
  }

  countRequest(): void {
    if (this.#repliesOwed > 0) this.#repliesOwed--;
    else if (this.#requests.spend(1) > 0)
      throw new Violation(CLOSE.rateLimited, 'too many requests');
  }

  /** For a request that makes the relay send this many bytes. */
  countBytes(length: number): void {
    if (this.#requestedBytes.spend(length) > 0)
      throw new Violation(CLOSE.rateLimited, 'too many notices or keys');
  }

  expectReplies(count = REPLIES_PER_FRAME): void {
    this.#repliesOwed = Math.min(MAX_REPLIES_OWED, this.#repliesOwed + count);
  }
}
