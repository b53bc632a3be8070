// How a layer above the room, such as media, follows its keys more closely than events allow.
import type { Clock } from '../base/clock.js';
import type { ConclaveError } from '../base/errors.js';
import type { EpochKeys, KeyEvent } from './machine/effects.js';
import type { Epoch } from './types.js';

/** A follower that hangs must not cost this member its seat. */
const PREPARE_TIMEOUT_MS = 2000;

/** The key of a room's hidden method that attaches a follower, and returns a function that detaches it. */
export const FOLLOW_KEYS = /* @__PURE__ */ Symbol.for('pq-conclave.followKeys');
/** The key of its hidden method that asks the relay for the credentials of calls. */
export const ASK_FOR_PERMIT = /* @__PURE__ */ Symbol.for('pq-conclave.askForPermit');
/**
 * The key of its hidden count of the workers that have been let send under each epoch. The room
 * holds it, since a page may have several copies of the media module.
 */
export const LANES_TAKEN = /* @__PURE__ */ Symbol.for('pq-conclave.lanesTaken');

export interface KeyFollower {
  /**
   * Be ready to receive under an epoch that may yet fail. It replaces any earlier candidate, and its
   * `exportKey` works only until this resolves.
   */
  prepare(candidate: EpochKeys): Promise<void>;
  /** The candidate has failed. */
  abandon(): void;
  /** An epoch is agreed. */
  begin(epoch: Epoch): void;
  /** Send under this epoch. Enforce `validForMs`, since the room's thread may be asleep by then. */
  send(epoch: Epoch, validForMs: number): void;
  /**
   * The epoch that messages are sent under, or none. It comes before `send`, which also waits for
   * the other members to hold the key.
   */
  allow?(epoch: Epoch | undefined, validForMs: number): void;
  /** A member of an allowed epoch has gone for good. One that only vanished with a relay has not. */
  lose?(memberId: string, isRemoval: boolean): void;
  /** Send for this long at most, under any epoch. It is renewed while the relay is heard from. */
  lease?(validForMs: number): void;
  /** No epoch may be sent under. */
  pause(): void;
  close(reason: ConclaveError | undefined): void;
}

export class KeyFollowers {
  readonly #clock: Clock;
  readonly #followers = new Set<KeyFollower>();
  #sending: { readonly epoch: Epoch; readonly expiresAt: number } | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isEmpty(): boolean {
    return this.#followers.size === 0;
  }

  /** Tells the follower the present state at once. */
  add(follower: KeyFollower): void {
    const validForMs = (this.#sending?.expiresAt ?? -Infinity) - this.#clock.now();
    this.#followers.add(follower);
    if (!this.#sending || validForMs <= 0) {
      follower.pause();
      return;
    }
    follower.begin(this.#sending.epoch);
    follower.send(this.#sending.epoch, validForMs);
  }

  delete(follower: KeyFollower): void {
    this.#followers.delete(follower);
  }

  prepare(candidate: EpochKeys): Promise<void> {
    const prepared = Promise.allSettled(
      [...this.#followers].map(async (it) => it.prepare(candidate)),
    );
    return new Promise((resolve) => {
      const cancel = this.#clock.after(PREPARE_TIMEOUT_MS, resolve);
      void prepared.then(cancel).then(resolve);
    });
  }

  tell(event: Exclude<KeyEvent, { type: 'install' }>): void {
    if (event.type === 'sendUnder') this.#sending = event;
    if (event.type === 'pause') this.#sending = undefined;
    for (const follower of this.#followers) {
      if (event.type === 'begin') follower.begin(event.epoch);
      else if (event.type === 'sendUnder')
        follower.send(event.epoch, event.expiresAt - this.#clock.now());
      else if (event.type === 'allow')
        follower.allow?.(event.epoch, event.expiresAt - this.#clock.now());
      else if (event.type === 'lose') follower.lose?.(event.memberId, event.isRemoval);
      else if (event.type === 'lease') follower.lease?.(event.until - this.#clock.now());
      else follower[event.type]();
    }
  }

  close(reason: ConclaveError | undefined): void {
    for (const follower of this.#followers) follower.close(reason);
    this.#followers.clear();
  }
}
