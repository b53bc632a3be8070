import { Alarm, type Clock } from '../base/clock.js';

/** How long media goes on under a key that a departed member knows, or that has expired. */
export const SEND_GRACE_MS = 2000;
/** How long an epoch's keys outlive it, for frames that are still on their way. */
export const RECEIVE_GRACE_MS = 10_000;
/** Enough for the whole grace in a busy room, which has about four epochs a second. */
export const MAX_EPOCHS_HELD = 64;

interface Held<Keys> {
  readonly id: string;
  readonly keys: Keys;
  wipeAt: number;
}

export interface EpochHooks<Keys> {
  wipe(keys: Keys): void;
  /** The grace after `pause` has run out. */
  stopSending(): void;
}

/** Decides how long each epoch's media keys live. Call `sweep` before any use: timers run late. */
export class HeldEpochs<Keys> {
  readonly #clock: Clock;
  readonly #hooks: EpochHooks<Keys>;
  readonly #alarm: Alarm;
  /** Oldest first. */
  #held: Held<Keys>[] = [];
  /** The one whose handshake has not finished. It too is kept only briefly. */
  #candidate: Held<Keys> | undefined;
  #stopSendingAt = Infinity;
  #nextDeadline = Infinity;

  constructor(clock: Clock, hooks: EpochHooks<Keys>) {
    this.#clock = clock;
    this.#hooks = hooks;
    this.#alarm = new Alarm(clock);
  }

  /** The newest that matches. */
  find(matches: (keys: Keys) => boolean): Keys | undefined {
    return this.#held.findLast(({ keys }) => matches(keys))?.keys;
  }

  prepare(id: string, keys: Keys): void {
    this.abandon();
    this.#candidate = this.#add(id, keys);
  }

  abandon(): void {
    if (this.#candidate) this.#candidate.wipeAt = -Infinity;
    this.#candidate = undefined;
    this.#enforce();
  }

  /** Ends the epochs before. This one too is kept only briefly, unless it is then sent under. */
  begin(id: string, create: () => Keys): void {
    if (this.#candidate?.id === id) {
      this.#candidate.wipeAt = Infinity;
      this.#candidate = undefined;
    }
    this.abandon();
    if (!this.#held.some((held) => held.id === id)) this.#add(id, create());
    this.#retireAll();
  }

  send(id: string, validForMs: number): Keys | undefined {
    const held = this.#held.find((other) => other.id === id);
    if (!held) return undefined;
    const expiresAt = this.#clock.now() + validForMs;
    this.#stopSendingAt = expiresAt + SEND_GRACE_MS;
    held.wipeAt = expiresAt + RECEIVE_GRACE_MS;
    this.#enforce();
    return held.keys;
  }

  pause(): void {
    this.#stopSendingAt = Math.min(this.#stopSendingAt, this.#clock.now() + SEND_GRACE_MS);
    this.#retireAll();
  }

  close(): void {
    this.#stopSendingAt = -Infinity;
    for (const held of this.#held) held.wipeAt = -Infinity;
    this.abandon();
  }

  sweep(): void {
    if (this.#nextDeadline !== Infinity && this.#nextDeadline <= this.#clock.now()) this.#enforce();
  }

  #add(id: string, keys: Keys): Held<Keys> {
    const held = { id, keys, wipeAt: this.#clock.now() + RECEIVE_GRACE_MS };
    this.#held.push(held);
    for (const oldest of this.#held.slice(0, -MAX_EPOCHS_HELD)) oldest.wipeAt = -Infinity;
    this.#enforce();
    return held;
  }

  #retireAll(): void {
    const deadline = this.#clock.now() + RECEIVE_GRACE_MS;
    for (const held of this.#held) held.wipeAt = Math.min(held.wipeAt, deadline);
    this.#enforce();
  }

  #enforce(): void {
    const now = this.#clock.now();
    if (this.#stopSendingAt <= now) {
      this.#stopSendingAt = Infinity;
      this.#hooks.stopSending();
    }
    const expired = this.#held.filter(({ wipeAt }) => wipeAt <= now);
    this.#held = this.#held.filter(({ wipeAt }) => wipeAt > now);
    for (const { keys } of expired) this.#hooks.wipe(keys);
    this.#nextDeadline = Math.min(this.#stopSendingAt, ...this.#held.map(({ wipeAt }) => wipeAt));
    if (this.#nextDeadline === Infinity) this.#alarm.clear();
    else this.#alarm.set(this.#nextDeadline - now, this.#enforce.bind(this));
  }
}
