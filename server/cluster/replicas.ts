import type { Redis } from 'ioredis';

/** Waits for replicas to have what one connection has written. */
export class Replicas {
  readonly #client: Redis;
  readonly #count: number;
  readonly #timeoutMs: number;
  #last: Promise<void> = Promise.resolve();
  #isUnsent = false;

  constructor(client: Redis, count: number, timeoutMs: number) {
    this.#client = client;
    this.#count = count;
    this.#timeoutMs = timeoutMs;
  }

  /**
   * Resolves once they have every command sent so far. WAIT holds up its connection, so one is out
   * at a time, and the next serves all who asked meanwhile. After one failure, all fail.
   */
  confirm(): Promise<void> {
    if (this.#count === 0 || this.#isUnsent) return this.#last;
    this.#isUnsent = true;
    return (this.#last = this.#last.then(async () => {
      this.#isUnsent = false;
      const reached = await this.#client.wait(this.#count, this.#timeoutMs);
      if (reached < this.#count) {
        throw new Error(`a write reached ${reached} replicas, and must reach ${this.#count}`);
      }
    }));
  }
}
