// Which key each caller is sent under: the newest that it says it holds. So one that is cut off from
// the relay keeps its picture, and holds nobody else back.
import type { CarrierHost } from '../group-call/carrier.js';
import { type Link, WorkerKeys } from '../group-call/worker-keys.js';
import { tagOfEpoch } from '../worker/key-id.js';

export class Routes {
  /** The tags of the epochs that this member can receive under. */
  held: readonly number[] = [];
  readonly #worker: WorkerKeys;
  readonly #heldChanged: () => void;
  /** The same of each other caller, by its own word. A lie can harm only its own reception. */
  readonly #heldBy = new Map<string, readonly number[]>();

  constructor(host: CarrierHost, link: Link, heldChanged: () => void) {
    this.#heldChanged = heldChanged;
    this.#worker = new WorkerKeys(host, link, () => this.#update());
    host.follow(this.#worker.keys);
  }

  set(memberId: string, held: readonly number[]): void {
    this.#heldBy.set(memberId, held);
    const { sendable } = this.#worker.keys;
    const shared = sendable.find(({ id }) => held.includes(tagOfEpoch(id)));
    this.#worker.route(memberId, shared ?? sendable[0]);
  }

  delete(memberId: string): void {
    this.#heldBy.delete(memberId);
    this.#worker.route(memberId, undefined);
  }

  #update(): void {
    for (const [memberId, held] of this.#heldBy) this.set(memberId, held);
    const held = this.#worker.keys.held.map(({ id }) => tagOfEpoch(id));
    if (held.join() === this.held.join()) return;
    this.held = held;
    this.#heldChanged();
  }
}
