import type { Endpoint } from './peer-connection.js';

/** A browser may never settle what a connection was doing when it closed. This stops the waiting. */
export class Unsettled {
  readonly #waiting = new Set<(nothing: undefined) => void>();

  /** The work's result, or nothing if it is given up first. */
  watch<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(resolve);
      void work.then(resolve, reject).finally(() => this.#waiting.delete(resolve));
    });
  }

  /** Nothing if the connection is closed, or closes first. */
  statsOf(endpoint: Endpoint): Promise<RTCStatsReport | undefined> {
    return this.watch(endpoint.getStats()).catch(() => undefined);
  }

  giveUp(): void {
    for (const resolve of this.#waiting) resolve(undefined);
    this.#waiting.clear();
  }
}
