import { ConclaveError } from '../../base/errors.js';
import type { Agreement } from './agreement.js';
import type { Connection } from './connection.js';
import type { Context, Ticket } from './effects.js';
import type { LiveEpoch } from './epochs.js';

/** A new relay makes the next epoch unasked. It is asked only if that takes this long. */
const UNASKED_MS = 3000;
const FIRST_PAUSE_MS = 500;
const MOST_PAUSE_MS = 15_000;

interface Waiter {
  readonly ticket: Ticket;
  readonly kind: 'join' | 'rekey' | 'rules' | 'removal';
  /** The step after which its epoch must be made. Unknown until everyone has been told the rules. */
  after: number | undefined;
  /** The number of the last epoch before the call. */
  readonly number: number;
}

export interface Standing {
  readonly agreement: Agreement;
  readonly latest: LiveEpoch;
  readonly isSendable: boolean;
  readonly isOpen: boolean;
  readonly hasToldEveryone: boolean;
}

/** The calls that wait for an epoch, and the asking for one: for them, or because the key is getting old. */
export class Refresh {
  /** When this member asked for an attempt that has yet to come. */
  askedAt = Infinity;
  readonly #context: Context;
  readonly #connection: Connection;
  #waiters: Waiter[] = [];
  #blockedSince = Infinity;
  /** The first request that has had no fresh epoch, as a step, and the latest as a time. */
  #askedIn = Infinity;
  #lastAskedAt = Infinity;
  #pauseMs = 0;
  #pausedUntil = -Infinity;

  constructor(context: Context, connection: Connection) {
    this.#context = context;
    this.#connection = connection;
  }

  wait(ticket: Ticket, kind: Waiter['kind'], number: number): void {
    const after = kind === 'join' ? -1 : kind === 'rekey' ? this.#context.step : undefined;
    this.#waiters.push({ ticket, kind, after, number });
  }

  /** An attempt has come, or the request may have been lost. */
  forgetRequest(): void {
    this.askedAt = Infinity;
  }

  /** For each epoch that the app is shown. */
  noteEpoch(epoch: LiveEpoch): void {
    const { birth, bornAt, expiresAt, attempt } = epoch;
    this.#resolve(
      epoch,
      ({ kind, after }) => kind !== 'removal' && after !== undefined && birth.freshAfter > after,
    );
    if (birth.freshAfter <= this.#askedIn && attempt.ring !== attempt.peers) return;
    // It is as fresh as can be. If it still expires before another could be made, asking at once is futile.
    const renewalMs = bornAt - Math.min(attempt.begunAt, this.#lastAskedAt);
    this.#askedIn = this.#lastAskedAt = Infinity;
    if (expiresAt - bornAt > renewalMs) {
      this.#pauseMs = 0;
      return;
    }
    if (this.#pauseMs === FIRST_PAUSE_MS) {
      const { maxAgeMs } = this.#context.credentials;
      const text = `maxEpochAgeMs, at ${maxAgeMs}, is too short for this link and room: keys expire faster than they are renewed`;
      this.#context.warn(new ConclaveError('epoch-expired', text));
    }
    this.#pauseMs = Math.min(MOST_PAUSE_MS, Math.max(FIRST_PAUSE_MS, 2 * this.#pauseMs));
    this.#pausedUntil = bornAt + this.#pauseMs;
  }

  tend({ agreement, latest, isSendable, isOpen, hasToldEveryone }: Standing): void {
    const context = this.#context;
    if (this.#waiters.length > 0 && hasToldEveryone) {
      for (const waiter of this.#waiters) waiter.after ??= context.step;
      // An epoch is shown only if it holds nobody whom the rules exclude.
      if (isSendable)
        this.#resolve(
          latest,
          ({ kind, number }) => kind === 'removal' && latest.view.number > number,
        );
    }
    const isStuck = !isSendable || agreement.fruitlessSince < Infinity;
    this.#blockedSince = isStuck ? Math.min(this.#blockedSince, context.now) : Infinity;
    const isOld = context.isDue((latest.bornAt + latest.expiresAt) / 2);
    const isExpired = context.isDue(latest.expiresAt);
    const isTelling = !hasToldEveryone && !isExpired && isOpen;
    if (agreement.isRunning || this.askedAt < Infinity || isTelling) return;
    // An old relay always follows a failed attempt with another, and needs asking for any other.
    const { oldWire } = this.#connection;
    if (oldWire && agreement.fruitlessSince < Infinity) return;
    const isWanted =
      (isOld && context.isDue(this.#pausedUntil)) ||
      // An epoch that waits for the app's policy may yet be the one that is waited for.
      (latest.state !== 'undecided' &&
        this.#waiters.some(({ kind }) => kind !== 'join' && (kind !== 'removal' || isSendable))) ||
      (!isExpired && context.isDue(this.#blockedSince + (oldWire ? 0 : UNASKED_MS)));
    if (!isWanted) return;
    this.askedAt = this.#lastAskedAt = this.#blockedSince = context.now;
    this.#askedIn = Math.min(this.#askedIn, context.step);
    this.#connection.send({ type: 'rekey', serial: agreement.serial });
  }

  failAll(error: unknown): void {
    for (const { ticket } of this.#waiters.splice(0))
      this.#context.emit({ type: 'settle', ticket, outcome: { error } });
  }

  #resolve({ view: value }: LiveEpoch, isSatisfied: (waiter: Waiter) => boolean): void {
    this.#waiters = this.#waiters.filter((waiter) => {
      if (!isSatisfied(waiter)) return true;
      this.#context.emit({ type: 'settle', ticket: waiter.ticket, outcome: { value } });
      return false;
    });
  }
}
