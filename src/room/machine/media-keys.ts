import { keepNewest } from '../../base/collections.js';
import type { Card } from '../../identity/cards.js';
import { CLOSE } from '../../wire/close-codes.js';
import { MAX_MEMBERS } from '../../wire/limits.js';
import type { Connection } from './connection.js';
import type { Context, KeyEvent } from './effects.js';
import type { LiveEpoch } from './epochs.js';
import type { HouseRules } from './house-rules.js';
import type { Roster } from './roster.js';

/** A sender switches to a handed key after this long, even if the relay has not said that all are ready. */
const SWITCH_MS = 1000;
/** The lease is renewed in steps that media's grace can bridge. */
const LEASE_STEP_MS = 1000;
const REMOVALS: readonly number[] = [CLOSE.refused, CLOSE.removed, CLOSE.locked, CLOSE.banned];

/** A handed epoch that the other members may not have installed yet. */
interface Unswitched {
  readonly epoch: LiveEpoch;
  /** When messages could no longer be sent under it. Some, such as those of a backlog, never could. */
  sendableUntil: number;
}

/** Tells media which keys to hold, and which to send under. */
export class MediaKeys {
  isOn = false;
  readonly #context: Context;
  readonly #connection: Connection;
  readonly #rules: HouseRules;
  readonly #roster: Roster;
  /** Who holds a key that media was given, and is not known to have gone. Not all are in the roster. */
  readonly #holders = new Set<Card>();
  #checkedRevision = -1;
  #allowed: LiveEpoch | undefined;
  /** Oldest first. */
  #unswitched: Unswitched[] = [];
  #sending: LiveEpoch | undefined;
  /** After a pause, media may have wiped even the keys of the latest epoch. */
  #begun: LiveEpoch | undefined;
  #leasedUntil = -Infinity;

  constructor(context: Context, connection: Connection, rules: HouseRules, roster: Roster) {
    this.#roster = roster;
    this.#rules = rules;
    this.#context = context;
    this.#connection = connection;
  }

  /** Called for each new follower, which knows only the epoch that is being sent under. */
  turn(isOn: boolean): void {
    this.isOn = isOn;
    this.#begun = this.#sending;
    this.#allowed = undefined;
    this.#leasedUntil = -Infinity;
    if (!isOn) this.#holders.clear();
    this.#connection.send({ type: 'media', isOn });
  }

  reconnect(): void {
    if (this.isOn) this.turn(true);
  }

  noteEpoch(epoch: LiveEpoch): void {
    const { peers, ring, serial } = epoch.attempt;
    // It has waited for the app's policy for so long that its keys are gone.
    if (this.#context.now >= epoch.graceEndsAt) return;
    if (this.isOn && ring !== peers) {
      this.#unswitched.push({ epoch, sendableUntil: -Infinity });
      this.#emit({ type: 'install', epoch: epoch.view, serial });
    } else {
      this.#unswitched = [];
    }
    this.#begin(epoch);
  }

  noteSwitch(serial: number): void {
    const index = this.#unswitched.findIndex(({ epoch }) => epoch.attempt.serial === serial);
    const ready = this.#unswitched.splice(0, index + 1).at(-1);
    if (!ready || this.#unswitched.length === 0 || ready.sendableUntil === -Infinity) return;
    // In a busy room the next has already come. This key then serves out the grace that it began then.
    const { epoch, sendableUntil } = ready;
    if (epoch.attempt.peers.some(({ card }) => this.#rules.exclusionOf(card))) return;
    this.#sending = undefined;
    this.#emit({ type: 'sendUnder', epoch: epoch.view, expiresAt: sendableUntil });
  }

  /** `sendable` is the epoch that messages may be sent under, if any. */
  tend(sendable: LiveEpoch | undefined): void {
    this.#tendUnswitched(sendable);
    this.#reportLosses();
    if (sendable) this.#begin(sendable);
    else this.#begun = undefined;
    this.#allow(sendable);
    this.#sendUnder(this.#unswitched.length === 0 ? sendable : undefined);
    // Last, so that an epoch which has just ended is judged by the lease that it had.
    if (sendable) this.#renewLease();
  }

  #sendUnder(epoch: LiveEpoch | undefined): void {
    if (epoch === this.#sending) return;
    this.#sending = epoch;
    this.#emit(
      epoch
        ? { type: 'sendUnder', epoch: epoch.view, expiresAt: epoch.expiresAt }
        : { type: 'pause' },
    );
  }

  #tendUnswitched(sendable: LiveEpoch | undefined): void {
    const context = this.#context;
    for (const it of this.#unswitched) {
      it.sendableUntil =
        it.epoch === sendable ? sendable.expiresAt : Math.min(it.sendableUntil, context.now);
    }
    const overdue = this.#unswitched.findLast(({ epoch }) =>
      context.isDue(epoch.bornAt + SWITCH_MS),
    );
    if (overdue) this.noteSwitch(overdue.epoch.attempt.serial);
  }

  #allow(epoch: LiveEpoch | undefined): void {
    if (!this.isOn || epoch === this.#allowed) return;
    this.#allowed = epoch;
    if (epoch) {
      for (const { card } of epoch.attempt.peers) {
        this.#holders.delete(card);
        this.#holders.add(card);
      }
      keepNewest(this.#holders, 2 * MAX_MEMBERS);
    }
    this.#emit({ type: 'allow', epoch: epoch?.view, expiresAt: epoch?.expiresAt ?? -Infinity });
  }

  #reportLosses(): void {
    const revision = this.#roster.revision + this.#rules.revision;
    if (revision === this.#checkedRevision) return;
    this.#checkedRevision = revision;
    for (const card of this.#holders) {
      const closeCode = this.#roster.departureOf(card);
      const isExcluded = this.#rules.exclusionOf(card) !== undefined;
      if (!isExcluded && closeCode === undefined) continue;
      this.#holders.delete(card);
      const isRemoval = isExcluded || REMOVALS.includes(closeCode ?? 0);
      this.#emit({ type: 'lose', memberId: card.member.id, isRemoval });
    }
  }

  #renewLease(): void {
    const until = this.#connection.recentUntil;
    if (!this.isOn || until <= this.#leasedUntil + LEASE_STEP_MS) return;
    this.#leasedUntil = until;
    this.#emit({ type: 'lease', until });
  }

  #begin(epoch: LiveEpoch): void {
    if (epoch !== this.#begun) this.#emit({ type: 'begin', epoch: epoch.view });
    this.#begun = epoch;
  }

  #emit(event: KeyEvent): void {
    this.#context.emit({ type: 'keys', event });
  }
}
