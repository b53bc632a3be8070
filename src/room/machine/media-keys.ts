import type { Connection } from './connection.js';
import type { Context, KeyEvent } from './effects.js';
import type { LiveEpoch } from './epochs.js';
import type { HouseRules } from './house-rules.js';

/** A sender switches to a handed key after this long, even if the relay has not said that all are ready. */
const SWITCH_MS = 1000;

/** Tells media which keys to hold, and which to send under. */
export class MediaKeys {
  isOn = false;
  readonly #context: Context;
  readonly #connection: Connection;
  readonly #rules: HouseRules;
  /** Handed epochs that the other members may not have installed yet, oldest first. */
  #unswitched: LiveEpoch[] = [];
  #sending: LiveEpoch | undefined;
  /** After a pause, media may have wiped even the keys of the latest epoch. */
  #begun: LiveEpoch | undefined;

  constructor(context: Context, connection: Connection, rules: HouseRules) {
    this.#rules = rules;
    this.#context = context;
    this.#connection = connection;
  }

  turn(isOn: boolean): void {
    this.isOn = isOn;
    this.#connection.send({ type: 'media', isOn });
  }

  reconnect(): void {
    if (this.isOn) this.turn(true);
  }

  noteEpoch(epoch: LiveEpoch): void {
    const { peers, ring, serial } = epoch.attempt;
    if (this.isOn && ring !== peers) {
      this.#unswitched.push(epoch);
      this.#emit({ type: 'install', epoch: epoch.view, serial });
    } else {
      this.#unswitched = [];
    }
    this.#begin(epoch);
  }

  noteSwitch(serial: number): void {
    const index = this.#unswitched.findIndex(({ attempt }) => attempt.serial === serial);
    const [epoch] = this.#unswitched.splice(0, index + 1).slice(-1);
    const [next] = this.#unswitched;
    // In a busy room the next has already come. This key then serves out the grace that it began then.
    if (epoch && next && !epoch.attempt.peers.some(({ card }) => this.#rules.exclusionOf(card))) {
      this.#sending = undefined;
      this.#emit({
        type: 'sendUnder',
        epoch: epoch.view,
        expiresAt: Math.min(epoch.expiresAt, next.bornAt),
      });
    }
  }

  /** `sendable` is the epoch that messages may be sent under, if any. */
  tend(sendable: LiveEpoch | undefined): void {
    const [oldest] = this.#unswitched;
    if (oldest && this.#context.isDue(oldest.bornAt + SWITCH_MS))
      this.noteSwitch(oldest.attempt.serial);
    const epoch = this.#unswitched.length === 0 ? sendable : undefined;
    if (epoch === this.#sending) return;
    this.#sending = epoch;
    if (epoch) {
      this.#begin(epoch);
      this.#emit({ type: 'sendUnder', epoch: epoch.view, expiresAt: epoch.expiresAt });
    } else {
      if (!sendable) this.#begun = undefined;
      this.#emit({ type: 'pause' });
    }
  }

  #begin(epoch: LiveEpoch): void {
    if (epoch !== this.#begun) this.#emit({ type: 'begin', epoch: epoch.view });
    this.#begun = epoch;
  }

  #emit(event: KeyEvent): void {
    this.#context.emit({ type: 'keys', event });
  }
}
