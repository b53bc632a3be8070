// A member's whole stay in a room, across seats. It reaches the outside only through a Transport
// and a Clock, so a simulation can run it as it is.
import { wipe } from '../base/bytes.js';
import { Alarm, type Clock } from '../base/clock.js';
import { keepNewest } from '../base/collections.js';
import { ConclaveError } from '../base/errors.js';
import type { Card } from '../identity/cards.js';
import { KIND } from '../messaging/messages.js';
import type { MemberFrame } from '../wire/frames.js';
import { Admission } from './admission.js';
import { Backoff } from './backoff.js';
import { explainLoss, type Loss } from './close-reasons.js';
import { Connection } from './connection.js';
import { type Credentials, wipeCredentials } from './credentials.js';
import { Epochs, type LiveEpoch } from './epochs.js';
import { Events } from './events.js';
import { HouseRules } from './house-rules.js';
import { Regathering } from './regathering.js';
import { isAmongRepeaters } from './repeaters.js';
import type { RoomParts } from './room-parts.js';
import { Seat } from './seat.js';
import { SendQueue } from './send-queue.js';
import { Taps } from './taps.js';
import { fetchToken } from './token.js';
import type { Epoch, JoinOptions, RoomStatus, Transport } from './types.js';

const OWN_IDS_KEPT = 16;
const LEAVE_FLUSH_MS = 2000;

export interface Environment {
  readonly transport: Transport;
  readonly clock: Clock;
  /** From 0 up to 1, for jitter only. */
  readonly random: () => number;
}

export type Policy = Pick<JoinOptions, 'admit' | 'token'> & { readonly maxEpochAgeMs: number };

interface Waiter {
  isSatisfiedBy(epoch: LiveEpoch, seat: Seat): boolean;
  resolve(epoch: Epoch): void;
  reject(error: ConclaveError): void;
}

export class Membership {
  readonly parts: RoomParts;
  status: RoomStatus = 'reconnecting';
  /** The latest epoch that the app has been shown, on any seat. */
  latest: LiveEpoch | undefined;

  readonly #transport: Transport;
  readonly #backoff: Backoff;
  /** A removal may name a seat that this member has since lost. */
  readonly #ownIds = new Set<string>();
  readonly #token: Policy['token'];
  readonly #queue: SendQueue;
  readonly #regathering: Regathering;
  readonly #retryAlarm: Alarm;
  readonly #ageAlarm: Alarm;
  readonly #leaveAlarm: Alarm;
  #link: { readonly connection: Connection; readonly seat: Seat } | undefined;
  #waiters: Waiter[] = [];
  #unsentNotices: Uint8Array[] = [];
  #leaving: Promise<void> | undefined;
  #closeReason: ConclaveError | undefined;

  constructor(credentials: Credentials, policy: Policy, environment: Environment) {
    const { clock } = environment;
    const events = new Events();
    const rules = new HouseRules(credentials);
    const admission = new Admission(policy.admit, {
      decided: () => this.#link?.seat.reportDecision(),
      warn: (error) => {
        events.emit('warning', error);
      },
    });
    const epochs = new Epochs(clock, policy.maxEpochAgeMs);
    this.parts = { clock, credentials, rules, admission, epochs, events, taps: new Taps(clock) };
    this.#transport = environment.transport;
    this.#backoff = new Backoff(environment.random);
    this.#token = policy.token;
    this.#queue = new SendQueue(clock);
    this.#regathering = new Regathering(clock);
    this.#retryAlarm = new Alarm(clock);
    this.#ageAlarm = new Alarm(clock);
    this.#leaveAlarm = new Alarm(clock);
  }

  join(): Promise<Epoch> {
    this.#connect();
    return this.#waitFor(() => true);
  }

  checkOpen(): void {
    if (this.status !== 'closed' && !this.#leaving) return;
    const cause = this.#closeReason;
    const text = `The room is closed${cause ? `. ${cause.message}` : ''}`;
    throw new ConclaveError('closed', text, cause && { cause });
  }

  /** Takes ownership of `data`. */
  send(kind: number, data: Uint8Array): Promise<void> {
    const delivery = this.#queue.add(kind, data);
    this.#settle();
    return delivery;
  }

  rekey(): Promise<Epoch> {
    const seatThen = this.#link?.seat;
    const attemptsThen = seatThen?.attemptsSeen ?? 0;
    return this.#waitFor((epoch, seat) => seat !== seatThen || epoch.attempt.number > attemptsThen);
  }

  remove(target: Card, present: readonly Card[]): Promise<Epoch> {
    this.parts.rules.remove(target, present);
    this.#announceRules();
    return this.#waitFor(({ view }) => !view.members.some(({ id }) => id === target.member.id));
  }

  /** The epoch after the notice shows that the others have been handed it. */
  async lock(present: readonly Card[]): Promise<void> {
    this.parts.rules.lock(present);
    this.#announceRules();
    do await this.rekey();
    while (this.#unsentNotices.length > 0);
  }

  /** Gives messages that are already on their way a moment to be acknowledged. */
  leave(): Promise<void> {
    if (this.status === 'closed') return Promise.resolve();
    const leaving = (this.#leaving ??= new Promise((resolve) => {
      this.parts.events.on('close', () => {
        resolve();
      });
      this.#leaveAlarm.set(LEAVE_FLUSH_MS, () => {
        this.close(undefined);
      });
    }));
    this.#settle();
    return leaving;
  }

  close(reason: ConclaveError | undefined): void {
    if (this.status === 'closed') return;
    const { epochs, credentials, events } = this.parts;
    this.status = 'closed';
    this.#closeReason = reason;
    this.#dropLink();
    this.#retryAlarm.clear();
    this.#leaveAlarm.clear();
    this.#regathering.stop();
    this.#updateTaps();
    epochs.wipeAll();
    wipeCredentials(credentials);
    const error = reason ?? new ConclaveError('closed', 'This member has left the room');
    this.#queue.failAll(error);
    for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
    events.emit('status', 'closed');
    events.emit('close', reason);
  }

  #waitFor(isSatisfiedBy: Waiter['isSatisfiedBy']): Promise<Epoch> {
    return new Promise((resolve, reject) => {
      this.checkOpen();
      this.#waiters.push({ isSatisfiedBy, resolve, reject });
      this.#settle();
    });
  }

  #announceRules(): void {
    this.#unsentNotices = [...this.parts.rules.notices];
    this.#link?.seat.checkForDepartures();
  }

  #connect(): void {
    const connection = new Connection(this.parts.clock, {
      frame: async (frame): Promise<void> => {
        await seat.handle(frame);
        this.#settle();
      },
      lost: (loss) => {
        this.#recover(loss, seat);
      },
      isOverdue: (): boolean => seat.isOverdue,
    });
    const seat = new Seat(this.parts, {
      transmit: connection.send.bind(connection),
      epoch: (epoch, isFirst) => {
        this.#repeatRules(epoch, isFirst);
        this.#enter(epoch, seat);
      },
      departure: () => this.#updateTaps(),
      hasSharedRules: () => this.#unsentNotices.length === 0,
    });
    this.#link = { connection, seat };
    const { roomId } = this.parts.credentials.invite;
    void connection.open(this.#transport, async (): Promise<MemberFrame> =>
      seat.joinFrame(await fetchToken(this.#token, roomId)),
    );
  }

  #dropLink(): void {
    this.#link?.connection.close();
    this.#link?.seat.abandon();
    this.#link = undefined;
    this.#ageAlarm.clear();
  }

  #recover(loss: Loss, seat: Seat): void {
    const error = explainLoss(loss.error, seat);
    const delayMs = this.#backoff.after(loss, seat.epoch !== undefined);
    if (this.#leaving || delayMs === undefined) {
      this.close(this.#leaving ? undefined : error);
      return;
    }
    this.#dropLink();
    if (seat.epoch) this.#regathering.noteLoss();
    this.parts.epochs.endAll();
    this.#retryAlarm.set(delayMs, this.#connect.bind(this));
    this.#settle();
    this.parts.events.emit('warning', error);
  }

  #repeatRules({ attempt, isHidden }: LiveEpoch, isFirstOnSeat: boolean): void {
    const { rules } = this.parts;
    if (!this.latest || rules.notices.length === 0) return;
    if (
      (isHidden && isFirstOnSeat) ||
      isAmongRepeaters(this.latest.attempt, attempt, rules.hasIssued)
    ) {
      this.#announceRules();
    }
  }

  #enter(epoch: LiveEpoch, seat: Seat): void {
    const { events } = this.parts;
    const previous = this.latest;
    this.#ageAlarm.clear();
    keepNewest(this.#ownIds.add(seat.card.member.id), OWN_IDS_KEPT);
    if (epoch.isHidden) return;
    this.latest = epoch;
    if (previous) this.#regathering.noteEpoch(previous.view, epoch.view, this.#settle.bind(this));
    const satisfied = this.#waiters.filter((waiter) => waiter.isSatisfiedBy(epoch, seat));
    this.#waiters = this.#waiters.filter((waiter) => !satisfied.includes(waiter));
    // Listeners see the new status with the new epoch, and its event comes after.
    const statusBefore = this.status;
    this.status = this.#currentStatus();
    const statusNow = this.status;
    events.emit('epoch', epoch.view);
    if (statusNow !== statusBefore && this.status === statusNow) events.emit('status', statusNow);
    if (previous && previous.attempt.self !== seat.card) {
      events.deliver({ from: undefined, missed: undefined });
    }
    for (const waiter of satisfied) waiter.resolve(epoch.view);
  }

  #currentStatus(): RoomStatus {
    const seat = this.#link?.seat;
    if (!seat?.epoch) return 'reconnecting';
    return seat.isRekeying || !seat.sendableEpoch ? 'rekeying' : 'secure';
  }

  /** Does whatever the present state calls for. Runs after every input. */
  #settle(): void {
    if (this.status === 'closed') return;
    const seat = this.#link?.seat;
    if (seat && this.#closeIfExcluded(seat)) return;
    if (seat?.epoch) {
      this.#sendNotices(seat, seat.epoch);
      this.#sendMessages(seat);
      this.#refresh(seat, seat.epoch);
    }
    if (this.#leaving && (!seat?.epoch || (seat.sender.isIdle && this.#queue.isEmpty))) {
      this.close(undefined);
      return;
    }
    this.#updateTaps();
    const status = this.#currentStatus();
    if (status === this.status) return;
    this.status = status;
    this.parts.events.emit('status', status);
  }

  #updateTaps(): void {
    const { taps, epochs } = this.parts;
    const sendable = this.#link?.seat.sendableEpoch;
    taps.sendUnder(sendable?.view, sendable && epochs.msUntilExpiry(sendable));
  }

  #closeIfExcluded({ card }: Seat): boolean {
    const { rules } = this.parts;
    if (rules.notices.length === 0) return false;
    if ([...this.#ownIds].some((id) => rules.isRemoved(id))) {
      this.close(new ConclaveError('removed', 'This member was removed from the room'));
    } else if (rules.excludes(card)) {
      this.close(new ConclaveError('refused', 'The room was locked without this member'));
    }
    return this.status === 'closed';
  }

  /** Needs no sendable epoch: a notice tells a departed member nothing that the invite does not. */
  #sendNotices({ sender }: Seat, epoch: LiveEpoch): void {
    const failed = (error: ConclaveError): void => {
      // A notice that is lost with its connection is repeated on the next.
      if (error.code === 'not-delivered') return;
      for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
    };
    while (sender.hasRoom && this.parts.epochs.msUntilExpiry(epoch) > 0) {
      const data = this.#unsentNotices.shift();
      if (!data) return;
      sender.send(epoch, { kind: KIND.notice, data, delivered: () => undefined, failed });
    }
  }

  #sendMessages(seat: Seat): void {
    while (seat.sender.hasRoom && !this.#regathering.isWaiting) {
      const epoch = seat.sendableEpoch;
      const message = epoch && this.#queue.take();
      if (!message) return;
      seat.sender.send(epoch, message);
      wipe(message.data);
    }
  }

  #refresh(seat: Seat, epoch: LiveEpoch): void {
    const { epochs } = this.parts;
    const untilRefresh = epochs.msUntilRefresh(epoch);
    const untilExpiry = epochs.msUntilExpiry(epoch);
    const isWanted = untilRefresh <= 0 || seat.hasDeparture || this.#waiters.length > 0;
    const canTellOthers = this.#unsentNotices.length === 0 || untilExpiry <= 0;
    if (isWanted && canTellOthers && !seat.isRekeying) seat.askForRekey();
    if (!this.#ageAlarm.isSet && untilExpiry > 0) {
      this.#ageAlarm.set(untilRefresh > 0 ? untilRefresh : untilExpiry, this.#settle.bind(this));
    }
  }
}
