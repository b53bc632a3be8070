// A member's whole time in a room, as a state machine without I/O. Inputs and the time go in, and
// effects and the next deadline come out. src/room/driver.ts runs the effects.
import { NO_BYTES } from '../../base/bytes.js';
import { ConclaveError } from '../../base/errors.js';
import type { RandomBytes } from '../../base/random.js';
import { rulesText } from '../../messaging/rules-text.js';
import type { RoomStatus } from '../types.js';
import { hasLeft, type Loss, lossFromError, violation } from './close-reasons.js';
import * as commands from './commands.js';
import type { Credentials } from './credentials.js';
import type { Call, Effect, Input, Ticket } from './effects.js';
import { createParts, type Parts } from './parts.js';
import type { Stay } from './stay.js';
import { Tenure } from './tenure.js';

const LEAVE_FLUSH_MS = 2000;

const EXCLUSIONS = {
  removed: ['removed', 'This member was removed from the room', undefined],
  banned: ['removed', 'This member is banned from the room', 'banned'],
  locked: ['refused', 'The room was locked without this member', 'locked'],
} as const;

export class Machine {
  readonly #parts: Parts;
  readonly #tenure: Tenure;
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
    this.#tenure = new Tenure(parts);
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
    return this.#tenure.stay?.isBusy === true;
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
    if (!this.#tenure.stay || !epochs.latest || !connection.isCurrentAt(now)) return 'reconnecting';
    const { agreement } = this.#tenure.stay;
    const isRekeying = agreement.fruitlessSince < Infinity || refresh.askedAt < Infinity;
    return isRekeying || !this.#tenure.stay.sendableAt(now) ? 'rekeying' : 'secure';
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
    const { context, connection, admission, media } = this.#parts;
    const tenure = this.#tenure;
    switch (input.type) {
      case 'frame':
        this.#receive(input.bytes);
        return;
      case 'result':
        tenure.stay?.resumeWork(input.outcome);
        return;
      case 'token':
        tenure.noteToken(input.token);
        return;
      case 'opened':
        tenure.join();
        return;
      case 'lost':
        this.#lose(input.loss);
        return;
      case 'decision':
        admission.noteDecision(input.card, input.outcome);
        // An old relay hears only that something is decided, and tries again.
        if (connection.oldWire) connection.send({ type: 'verdict', verdicts: [] });
        return;
      case 'media':
        media.turn(input.isOn);
        return;
      case 'permit':
        if (connection.oldWire) context.emit({ type: 'permit', json: NO_BYTES });
        else connection.send(input);
        return;
      case 'installed':
        connection.send({ type: 'ready', serial: input.serial });
        return;
      case 'hide':
        // A page that the browser brings back takes a new seat.
        tenure.disconnect(true);
        return;
      case 'wake':
        if (connection.isStalled) tenure.disconnect(false);
        connection.connectAt(context.now);
        return;
      case 'abort':
        this.#close(input.error);
        return;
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
    const { connection, sharing, rules } = this.#parts;
    const { revision } = rules;
    const frame = connection.receive(bytes);
    if (frame.type === 'welcome') {
      this.#tenure.welcome(frame);
    } else if (frame.type === 'board') {
      sharing.receive(frame);
    } else if (!this.#tenure.stay || !connection.isOpen) {
      throw violation('it sent a frame before its welcome');
    } else if (frame.type === 'waiting') {
      this.#tenure.noteWaiting();
    } else {
      this.#tenure.stay.handle(frame);
    }
    if (rules.revision !== revision || frame.type === 'board') this.#closeIfExcluded();
  }

  #lose(loss: Loss): void {
    const ending = this.#tenure.recover(loss, this.#leaving !== undefined);
    if (ending) this.#close(this.#leaving ? undefined : ending);
  }

  #closeIfExcluded(): boolean {
    const exclusion = this.#parts.rules.exclusionOf(this.#tenure.seat.card, this.#tenure.seat.ids);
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
    this.#tenure.end();
    media.tend(undefined);
    this.#status = 'closed';
    this.#closeReason = reason;
    for (const owner of [epochs, context.credentials]) owner.wipe();
    admission.close();
    const error = reason ?? hasLeft();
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
      this.#tenure.stay?.agreement.owedSince ?? Infinity,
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
      this.#tenure.noteEpoch();
      media.noteEpoch(epoch);
      refresh.noteEpoch(epoch);
    }
    if (this.#tenure.stay && connection.isCurrentAt(context.now)) this.#speak(this.#tenure.stay);
    this.#tenure.stay?.prune();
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
    media.tend(this.#tenure.stay?.sendableAt(context.now));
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
      if (latest) sharing.share(latest, stay.isOpen(latest));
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
      isOpen: stay.isOpen(latest),
      hasToldEveryone: sharing.hasToldEveryone,
    });
  }
}
