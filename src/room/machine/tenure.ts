import { NO_BYTES } from '../../base/bytes.js';
import type { ConclaveError } from '../../base/errors.js';
import type { FromRelay } from '../../wire/frames.js';
import { Backoff } from './backoff.js';
import { explainLoss, type Loss, needsNewWire } from './close-reasons.js';
import { REMEMBERED_MS } from './company.js';
import { Inbox } from './inbox.js';
import { OldWire } from './old-wire.js';
import type { Parts } from './parts.js';
import { Seat } from './seat.js';
import { Stay } from './stay.js';

/** A member's hold on its place: it resumes its stay if it can, keeps its seat if not, or takes a new one. */
export class Tenure {
  seat: Seat;
  stay: Stay | undefined;
  readonly #parts: Parts;
  readonly #backoff: Backoff;
  #inbox: Inbox;
  #token: Uint8Array = NO_BYTES;
  /** Whether this connection has been in the room, or has been told to wait for it. */
  #wasIn = false;
  #hasWaited = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#backoff = new Backoff(parts.context.random);
    this.seat = new Seat(parts.context, undefined, false);
    this.#inbox = new Inbox(parts);
  }

  noteToken(token: Uint8Array): void {
    this.#token = token;
    this.#parts.connection.noteToken();
  }

  join(): void {
    const { connection, company } = this.#parts;
    const fields = { token: this.#token, read: connection.read, company: company.tokens };
    connection.join(this.seat.joinFrame({ ...fields, isWary: this.#hostMustBeAsked() }));
  }

  noteWaiting(): void {
    if (!this.#hasWaited) this.#parts.context.emit({ type: 'waiting' });
    this.#hasWaited = this.#wasIn = true;
  }

  noteEpoch(): void {
    this.#wasIn = true;
  }

  welcome(frame: FromRelay<'welcome'>): void {
    const parts = this.#parts;
    const { context, connection } = parts;
    const isResumed = this.seat.noteStay(frame.stay) && this.stay !== undefined;
    connection.welcome(frame, isResumed);
    parts.sharing.reconnect(isResumed);
    parts.refresh.forgetRequest();
    parts.media.reconnect();
    this.#wasIn = this.#hasWaited || (isResumed && parts.epochs.latest !== undefined);
    if (isResumed) return this.stay?.resume(frame);
    const isRestart = this.stay !== undefined && this.#hostMustBeAsked();
    this.#endStay();
    parts.roster.reset(connection.oldWire !== undefined);
    parts.rules.selfId = this.seat.card.member.id;
    parts.admission.beginStay(this.seat.card, isRestart ? context.now + REMEMBERED_MS : -Infinity);
    this.stay = new Stay(parts, this.seat, this.#inbox);
  }

  /** Each new seat tries version 2 first, unless the relay has just refused that. */
  disconnect(endsSeat: boolean, isOldRelay = false): void {
    const parts = this.#parts;
    const { context, connection, roster } = parts;
    if (endsSeat) connection.send({ type: 'leave' });
    connection.close();
    if (!endsSeat && !connection.oldWire) return;
    connection.oldWire = isOldRelay ? new OldWire(() => roster.seats) : undefined;
    this.#endStay();
    parts.outbox.endSeat();
    this.#inbox.prune(() => false);
    this.seat = new Seat(context, this.seat, isOldRelay);
    this.#inbox = new Inbox(parts, this.#inbox);
  }

  /** Plans the next connection, or returns the error that the room should close with. */
  recover(loss: Loss, isLeaving: boolean): ConclaveError | undefined {
    const { context, connection, admission, company } = this.#parts;
    const { metadata, invite } = context.credentials;
    if (loss.isOtherVersion && connection.isJoining && !connection.oldWire) {
      if (invite.hostAdmits) return needsNewWire("An invite with admission: 'host'");
      if (metadata !== undefined) return needsNewWire('metadata');
      this.disconnect(true, true);
      connection.connectAt(context.now);
      return undefined;
    }
    const error = explainLoss(loss.error, {
      refused: admission.refused,
      lastFailure: this.stay?.agreement.lastFailure,
    });
    const delayMs = this.#backoff.after(loss, this.#wasIn, context.now, this.#parts.media.isOn);
    if (isLeaving || delayMs === undefined) return error;
    if (this.#wasIn) company.noteLoss();
    this.#wasIn = false;
    this.disconnect(loss.endsSeat === true || this.stay?.isBusy === true);
    connection.connectAt(context.now + delayMs);
    context.warn(error);
    return undefined;
  }

  end(): void {
    this.#endStay();
    this.#inbox.prune(() => false);
    this.seat.wipe();
  }

  /** Whether this member was last with a host that has an `admit` policy. */
  #hostMustBeAsked(): boolean {
    const { context, announcer } = this.#parts;
    const { invite, isHost } = context.credentials;
    const host = announcer.shown?.attempt.peers.find(
      ({ card }) => card.member.fingerprint === invite.host,
    );
    return !isHost && !invite.hostAdmits && host?.card.details?.hasPolicy === true;
  }

  #endStay(): void {
    const { connection, epochs, announcer } = this.#parts;
    this.stay?.end();
    this.stay = undefined;
    epochs.endStay(connection.oldWire !== undefined);
    announcer.endStay();
  }
}
