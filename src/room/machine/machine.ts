// A member's whole time in a room, as a state machine without I/O. Inputs and the time go in, and
// effects and the next deadline come out. src/room/driver.ts runs the effects.
import { ConclaveError } from '../../base/errors.js';
import type { RandomBytes } from '../../base/random.js';
import { rulesText } from '../../messaging/rules-text.js';
import type { FromRelay } from '../../wire/frames.js';
import type { RoomStatus } from '../types.js';
import { Backoff } from './backoff.js';
import { explainLoss, type Loss, lossFromError, needsNewWire, violation } from './close-reasons.js';
import * as commands from './commands.js';
import { REMEMBERED_MS } from './company.js';
import type { Credentials } from './credentials.js';
import type { Call, Effect, Input, Outcome, Task, Ticket } from './effects.js';
import { Inbox } from './inbox.js';
import { OldWire } from './old-wire.js';
import { createParts, type Parts } from './parts.js';
import { Seat } from './seat.js';
import { Stay } from './stay.js';

const LEAVE_FLUSH_MS = 2000;

const EXCLUSIONS = {
  removed: ['removed', 'This member was removed from the room', undefined],
  banned: ['removed', 'This member is banned from the room', 'banned'],
  locked: ['refused', 'The room was locked without this member', 'locked'],
} as const;

export class Machine {
  readonly #parts: Parts;
  readonly #backoff: Backoff;
  #seat: Seat;
  #inbox: Inbox;
  #stay: Stay | undefined;
  /** The handling of a frame that waits for a result. */
  #task: Task | undefined;
  #token: Uint8Array = new Uint8Array();
  /** Whether this connection has been in the room, or has been told to wait for it. */
  #wasIn = false;
  #hasWaited = false;
  #status: RoomStatus = 'reconnecting';
  #closeReason: ConclaveError | undefined;
  #leaving: { readonly tickets: Ticket[]; readonly deadline: number } | undefined;
  #rulesShown: { revision: number; text: string | undefined } = { revision: 0, text: undefined };

  /** `now` is only for `exportKey`, which the app calls between transitions. */
  constructor(
    credentials: Credentials,
    notices: readonly Uint8Array[],
    random: RandomBytes,
    now: () => number,
  ) {
    const parts = (this.#parts = createParts(credentials, random, now));
    this.#backoff = new Backoff(random);
    this.#seat = new Seat(parts.context, undefined, false);
    this.#inbox = new Inbox(parts);
    for (const encoded of notices) {
      const notice = parts.rules.verify(encoded);
      if (notice) {
        parts.rules.accept(notice, true);
      } else {
        credentials.wipe();
        throw new ConclaveError(
          'invalid-argument',
          'The rules are for another room, or were altered',
        );
      }
    }
  }

  /** When the machine next needs a `tick`. */
  get deadline(): number {
    return this.#parts.context.deadline;
  }

  /** While it is busy, frames and losses must wait. */
  get isBusy(): boolean {
    return this.#task !== undefined;
  }

  get isLocked(): boolean {
    return this.#parts.rules.isLocked;
  }

  get rules(): string | undefined {
    return this.#rulesShown.text;
  }

  /** Right at any time, even if timers have not run. */
  statusAt(now: number): RoomStatus {
    const { connection, epochs, refresh } = this.#parts;
    if (this.#status === 'closed') return 'closed';
    if (!this.#stay || !epochs.latest || !connection.isCurrentAt(now)) return 'reconnecting';
    const { agreement } = this.#stay;
    const isRekeying = agreement.fruitlessSince < Infinity || refresh.askedAt < Infinity;
    return isRekeying || !this.#stay.sendableAt(now) ? 'rekeying' : 'secure';
  }

  step(input: Input, now: number): Effect[] {
    const { context } = this.#parts;
    context.now = now;
    context.step++;
    context.effects = [];
    if (input.type === 'call') {
      this.#call(input.call, input.ticket);
      // Messages wait for the `tick` that follows, so that those of one turn share a burst.
      if (input.call.type === 'send') return context.effects;
    } else if (this.#status !== 'closed') {
      try {
        this.#take(input);
      } catch (error) {
        this.#lose(lossFromError(error));
      }
    }
    context.deadline = Infinity;
    this.#settle();
    return context.effects;
  }

  #take(input: Exclude<Input, { type: 'call' }>): void {
    const { context, connection, admission, company, media } = this.#parts;
    switch (input.type) {
      case 'frame': {
        this.#receive(input.bytes);
        return;
      }
      case 'result': {
        this.#continue(input.outcome);
        return;
      }
      case 'token':
        this.#token = input.token;
        {
          connection.noteToken();
          return;
        }
      case 'opened': {
        const fields = {
          token: this.#token,
          read: connection.read,
          company: company.tokens,
          isWary: this.#hostMustBeAsked(),
        };
        connection.join(this.#seat.joinFrame(fields));
        return;
      }
      case 'lost': {
        this.#lose(input.loss);
        return;
      }
      case 'decision':
        admission.noteDecision(input.card, input.outcome);
        // An old relay hears only that something is decided, and tries again.
        if (connection.oldWire) connection.send({ type: 'verdict', verdicts: [] });
        return;
      case 'media': {
        media.turn(input.isOn);
        return;
      }
      case 'installed': {
        connection.send({ type: 'ready', serial: input.serial });
        return;
      }
      case 'hide': // A page that the browser brings back takes a new seat.
      {
        this.#disconnect(true);
        return;
      }
      case 'wake': {
        connection.connectAt(context.now);
        return;
      }
      case 'abort': {
        this.#close(input.error);
        return;
      }
      case 'tick':
    }
  }

  #call(call: Call, ticket: Ticket): void {
    const parts = this.#parts;
    const { context } = parts;
    try {
      if (call.type === 'leave' && this.#status !== 'closed') {
        (this.#leaving ??= { tickets: [], deadline: context.now + LEAVE_FLUSH_MS }).tickets.push(
          ticket,
        );
      } else if (call.type === 'leave') {
        context.emit({ type: 'settle', ticket, outcome: { value: undefined } });
      } else if (this.#status === 'closed' || this.#leaving) {
        const cause = this.#closeReason;
        throw new ConclaveError(
          'closed',
          `The room is closed${cause ? `. ${cause.message}` : ''}`,
          cause && { cause },
        );
      } else if (call.type === 'send') {
        commands.send(parts, call.message, ticket);
      } else if (call.type === 'remove') {
        commands.remove(parts, call.memberId, call.ban, ticket);
      } else if (call.type === 'lock' || call.type === 'unlock') {
        commands[call.type](parts, ticket);
      } else {
        if (call.type === 'join') parts.connection.connectAt(context.now);
        parts.refresh.wait(ticket, call.type, 0);
      }
    } catch (error) {
      context.emit({ type: 'settle', ticket, outcome: { error } });
    }
  }

  #receive(bytes: Uint8Array): void {
    const { context, connection, sharing, rules } = this.#parts;
    const { revision } = rules;
    const frame = connection.receive(bytes);
    if (frame.type === 'welcome') {
      this.#welcome(frame);
    } else if (frame.type === 'board') {
      sharing.receive(frame);
    } else if (!this.#stay || !connection.isOpen) {
      throw violation('it sent a frame before its welcome');
    } else if (frame.type === 'waiting') {
      if (!this.#hasWaited) context.emit({ type: 'waiting' });
      this.#hasWaited = this.#wasIn = true;
    } else {
      this.#task = this.#stay.handle(frame);
      if (this.#task) this.#continue({ value: undefined });
    }
    if (rules.revision !== revision || frame.type === 'board') this.#closeIfExcluded();
  }

  #continue(outcome: Outcome): void {
    const task = this.#task;
    this.#task = undefined;
    const next = 'error' in outcome ? task?.throw(outcome.error) : task?.next(outcome.value);
    if (!next || next.done) return;
    this.#task = task;
    this.#parts.context.emit(next.value);
  }

  #welcome(frame: FromRelay<'welcome'>): void {
    const parts = this.#parts;
    const { context, connection } = parts;
    const isResumed = this.#seat.noteStay(frame.stay) && this.#stay !== undefined;
    connection.welcome(frame, isResumed);
    parts.sharing.reconnect(isResumed);
    parts.refresh.forgetRequest();
    parts.media.reconnect();
    this.#wasIn = this.#hasWaited || (isResumed && parts.epochs.latest !== undefined);
    if (isResumed) return this.#stay?.resume(frame);
    const isRestart = this.#stay !== undefined && this.#hostMustBeAsked();
    this.#endStay();
    parts.roster.reset(connection.oldWire !== undefined);
    parts.rules.selfId = this.#seat.card.member.id;
    parts.admission.beginStay(this.#seat.card, isRestart ? context.now + REMEMBERED_MS : -Infinity);
    this.#stay = new Stay(parts, this.#seat, this.#inbox);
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
    this.#task?.return();
    this.#stay?.end();
    this.#task = this.#stay = undefined;
    epochs.endStay(connection.oldWire !== undefined);
    announcer.endStay();
  }

  /** Each new seat tries version 2 first, unless the relay has just refused that. */
  #disconnect(endsSeat: boolean, isOldRelay = false): void {
    const parts = this.#parts;
    const { context, connection, roster } = parts;
    if (endsSeat) connection.send({ type: 'leave' });
    connection.close();
    if (!endsSeat && !connection.oldWire) return;
    connection.oldWire = isOldRelay ? new OldWire(() => roster.seats) : undefined;
    this.#endStay();
    parts.outbox.endSeat();
    this.#inbox.prune(() => false);
    this.#seat = new Seat(context, this.#seat, isOldRelay);
    this.#inbox = new Inbox(parts);
  }

  #lose(loss: Loss): void {
    const { context, connection, admission, company } = this.#parts;
    const { metadata, invite } = context.credentials;
    if (loss.isOtherVersion && connection.isJoining && !connection.oldWire) {
      if (invite.hostAdmits) {
        this.#close(needsNewWire("An invite with admission: 'host'"));
        return;
      }
      if (metadata !== undefined) {
        this.#close(needsNewWire('metadata'));
        return;
      }
      this.#disconnect(true, true);
      connection.connectAt(context.now);
      return;
    }
    const error = explainLoss(loss.error, {
      refused: admission.refused,
      lastFailure: this.#stay?.agreement.lastFailure,
    });
    const delayMs = this.#backoff.after(loss, this.#wasIn);
    if (this.#leaving || delayMs === undefined) {
      this.#close(this.#leaving ? undefined : error);
      return;
    }
    if (this.#wasIn) company.noteLoss();
    this.#wasIn = false;
    this.#disconnect(loss.endsSeat === true || this.isBusy);
    connection.connectAt(context.now + delayMs);
    context.warn(error);
  }

  #closeIfExcluded(): boolean {
    const exclusion = this.#parts.rules.exclusionOf(this.#seat.card, this.#seat.ids);
    if (!exclusion) return false;
    const [code, text, reason] = EXCLUSIONS[exclusion];
    const wasInRoom = this.#parts.announcer.shown !== undefined;
    this.#close(new ConclaveError(wasInRoom ? code : 'refused', text, { reason }));
    return true;
  }

  #close(reason: ConclaveError | undefined): void {
    const { context, connection, epochs, outbox, admission, refresh, media } = this.#parts;
    if (this.#status === 'closed') return;
    this.#showRules();
    connection.send({ type: 'leave' });
    connection.close();
    this.#endStay();
    media.tend(undefined);
    this.#status = 'closed';
    this.#closeReason = reason;
    for (const owner of [epochs, this.#seat, context.credentials]) owner.wipe();
    this.#inbox.prune(() => false);
    admission.close();
    const error = reason ?? new ConclaveError('closed', 'This member has left the room');
    outbox.queue.failAll(error);
    refresh.failAll(error);
    context.emit({ type: 'event', name: 'status', event: 'closed' });
    context.emit({ type: 'event', name: 'close', event: reason });
    for (const ticket of this.#leaving?.tickets ?? [])
      context.emit({ type: 'settle', ticket, outcome: { value: undefined } });
    context.deadline = Infinity;
  }

  #showRules(): void {
    const { context, rules } = this.#parts;
    if (rules.revision === this.#rulesShown.revision) return;
    const text = rulesText(rules.notices.map(({ encoded }) => encoded));
    this.#rulesShown = { revision: rules.revision, text };
    context.emit({ type: 'event', name: 'rules', event: text });
  }

  /** Does whatever the present state calls for. Runs after every input. */
  #settle(): void {
    const {
      context,
      connection,
      admission,
      announcer,
      epochs,
      outbox,
      refresh,
      media,
      rules,
      sharing,
    } = this.#parts;
    if (this.#status === 'closed') return;
    const owedSince = Math.min(
      outbox.owedSince,
      refresh.askedAt,
      this.#stay?.agreement.owedSince ?? Infinity,
    );
    const loss = !this.isBusy && connection.watch(owedSince);
    if (loss) {
      this.#lose(loss);
      this.#settle();
      return;
    }
    admission.tend();
    const { revision } = rules;
    if (epochs.latest?.state === 'undecided') sharing.weighHearsay(epochs.latest);
    if (rules.revision !== revision && this.#closeIfExcluded()) return;
    this.#showRules();
    const shown = announcer.release();
    for (const epoch of shown) {
      this.#wasIn = true;
      media.noteEpoch(epoch);
      refresh.noteEpoch(epoch);
    }
    if (this.#stay && connection.isCurrentAt(context.now)) this.#speak(this.#stay);
    this.#stay?.prune();
    outbox.expire();
    epochs.sweep();
    const leaving = this.#leaving;
    if (
      leaving &&
      (!connection.isOpen ||
        !outbox.queue.oldest ||
        !epochs.latest ||
        context.isDue(leaving.deadline))
    ) {
      // The app's listeners must find the keys of an epoch that it has just been shown.
      if (shown.length === 0) {
        this.#close(undefined);
        return;
      }
      context.deadline = context.now;
    }
    media.tend(this.#stay?.sendableAt(context.now));
    const status = this.statusAt(context.now);
    if (status !== this.#status)
      context.emit({ type: 'event', name: 'status', event: (this.#status = status) });
    // What was just sent may be the first thing that the relay owes.
    if (owedSince === Infinity && !this.isBusy)
      connection.watch(Math.min(outbox.owedSince, refresh.askedAt));
  }

  /** The rules go first, so that the others have read them before they hear a refusal or a message. */
  #speak(stay: Stay): void {
    const { context, connection, admission, epochs, sharing, company, outbox, refresh } =
      this.#parts;
    const { latest } = epochs;
    const sendable = stay.sendableAt(context.now);
    if (sendable && outbox.queue.begun.length > 0 && !sharing.hasToldOldMembers)
      stay.flush(sendable);
    try {
      if (latest) sharing.share(latest);
    } catch (error) {
      if (!(error instanceof ConclaveError)) throw error;
      refresh.failAll(error);
    }
    const verdicts =
      connection.oldWire || this.isBusy ? [] : admission.review(!sharing.hasToldOldMembers);
    if (verdicts.length > 0) connection.send({ type: 'verdict', verdicts });
    if (sendable && !company.isRegathering) stay.flush(sendable);
    if (!latest || this.isBusy) return;
    refresh.tend({
      agreement: stay.agreement,
      latest,
      isSendable: sendable !== undefined,
      hasToldEveryone: sharing.hasToldEveryone,
    });
  }
}
