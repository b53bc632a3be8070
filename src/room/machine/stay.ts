import type { RelayFrame, FromRelay } from '../../wire/frames.js';
import type { Verdicts } from './admission.js';
import { Agreement } from './agreement.js';
import { droppedMemberWarning } from './close-reasons.js';
import type { Outcome, Task } from './effects.js';
import type { LiveEpoch } from './epochs.js';
import type { Inbox } from './inbox.js';
import { Keeper } from './keeper.js';
import { PairKeys } from './pair-keys.js';
import type { Parts } from './parts.js';
import type { Peer } from './roster.js';
import type { Seat } from './seat.js';
import { SeatKeys } from './seat-keys.js';

const PRUNE_MS = 10_000;

/** The time for which one relay knows a seat. It hands each of that relay's frames to its part. */
export class Stay {
  readonly agreement: Agreement;
  hasHadEpoch = false;
  readonly #parts: Parts;
  readonly #selfId: string;
  readonly #inbox: Inbox;
  readonly #seatKeys: SeatKeys;
  readonly #keeper: Keeper;
  readonly #pairs: PairKeys;
  /** An epoch under which the relay takes no more messages. */
  #closedSerial = 0;
  /** The handling of a frame that waits for a result. */
  #task: Task | undefined;
  #prunedAt: number;
  #checked: { epoch: LiveEpoch; revision: number; isClean: boolean } | undefined;

  constructor(parts: Parts, seat: Seat, inbox: Inbox) {
    const { context, connection, roster, epochs } = parts;
    this.#parts = parts;
    this.#inbox = inbox;
    this.#selfId = seat.card.member.id;
    this.#seatKeys = new SeatKeys(context, roster, seat.card, seat.nonce);
    this.#keeper = new Keeper(context, this.#seatKeys, epochs);
    this.#pairs = new PairKeys(context, connection, this.#seatKeys);
    this.agreement = new Agreement({
      ...parts,
      seatKeys: this.#seatKeys,
      keeper: this.#keeper,
      self: seat.card,
    });
    this.#prunedAt = context.now;
    parts.outbox.beginStay(this.#pairs);
  }

  get isBusy(): boolean {
    return this.#task !== undefined;
  }

  /** The epoch that messages may be sent under: shown, young, and with nobody gone or excluded. */
  sendableAt(now: number): LiveEpoch | undefined {
    const { connection, epochs, roster, rules } = this.#parts;
    const epoch = epochs.latest;
    if (epoch?.state !== 'shown' || now >= epoch.expiresAt || !connection.isCurrentAt(now))
      return undefined;
    const revision = roster.revision + rules.revision;
    if (
      this.#checked?.epoch !== epoch ||
      (this.#checked.revision !== revision && this.#checked.isClean)
    ) {
      const isClean = epoch.attempt.peers.every(
        ({ card }) => !roster.departureOf(card) && !rules.exclusionOf(card),
      );
      this.#checked = { epoch, revision, isClean };
    }
    return this.#checked.isClean && this.isOpen(epoch) ? epoch : undefined;
  }

  /** Whether the relay takes messages under it, as far as it has said. */
  isOpen({ attempt }: LiveEpoch): boolean {
    return attempt.serial !== this.#closedSerial;
  }

  resume({ accepted }: FromRelay<'welcome'>): void {
    this.#parts.outbox.goBack(accepted);
    this.#parts.admission.resume();
    this.#pairs.resume();
    this.agreement.resume();
  }

  handle(frame: Exclude<RelayFrame, { type: 'welcome' | 'board' | 'waiting' }>): void {
    const { roster, epochs, outbox, announcer, media } = this.#parts;
    switch (frame.type) {
      case 'deliver':
        this.#inbox.receive(frame, this.#seatKeys);
        break;
      case 'acknowledge':
        outbox.acknowledge(frame.accepted);
        break;
      case 'again':
        outbox.goBack(frame.accepted);
        this.#closedSerial = Math.max(this.#closedSerial, frame.closedSerial);
        break;
      case 'passed':
        epochs.notePassed(frame.serial);
        break;
      case 'missed':
        announcer.gap(undefined, undefined);
        break;
      case 'introduce':
        roster.introduce(frame);
        break;
      case 'departed': {
        const peer = roster.peerAt(frame.seat);
        if (!roster.depart(frame)) this.#parts.admission.noteGone(frame.seat, peer, false);
        break;
      }
      case 'presence':
        for (const seat of frame.seats) {
          const card = roster.peerAt(seat)?.card;
          if (card && card.member.id !== this.#selfId) announcer.presence(card, frame.isAway);
        }
        break;
      case 'handOver':
        this.#enter(this.agreement.takeHandOver(frame));
        break;
      case 'switch':
        media.noteSwitch(frame.serial);
        break;
      case 'permit':
        this.#parts.context.emit(frame);
        break;
      case 'ping':
      case 'pong':
        break;
      default:
        this.#task = this.#work(frame);
        this.resumeWork({ value: undefined });
    }
  }

  /** Goes on with the frame that was waiting for this result. */
  resumeWork(outcome: Outcome): void {
    const task = this.#task;
    this.#task = undefined;
    const next = 'error' in outcome ? task?.throw(outcome.error) : task?.next(outcome.value);
    if (!next || next.done) return;
    this.#task = task;
    this.#parts.context.emit(next.value);
  }

  /** Sends what waits, if there is an epoch to send it under. */
  flush(epoch: LiveEpoch): void {
    this.#parts.outbox.flush(epoch);
    this.#pairs.fetch((peer) => epoch.peerOf(peer.seat) === peer);
  }

  /** Wipes what is held for seats that no live epoch holds. */
  prune(): void {
    const { context, connection, roster, epochs } = this.#parts;
    if (!context.isDue(this.#prunedAt + PRUNE_MS)) return;
    context.isDue((this.#prunedAt = context.now) + PRUNE_MS);
    const isSeated = (peer: Peer): boolean => roster.peerAt(peer.seat) === peer;
    this.#keeper.prune(isSeated);
    this.#pairs.prune(isSeated);
    this.#seatKeys.prune((peer) => isSeated(peer) || epochs.holds(peer.card), connection.awayMs);
    this.#inbox.prune((card) => epochs.holds(card));
  }

  end(): void {
    this.#task?.return();
    this.agreement.abandon();
    this.#seatKeys.wipe();
    this.#keeper.prune(() => false);
    this.#pairs.resume();
    this.#pairs.prune(() => false);
  }

  *#work(
    frame: FromRelay<'attempt' | 'bundle' | 'challenge' | 'seatKey' | 'opening' | 'ask'>,
  ): Task {
    const { connection, roster, admission, media } = this.#parts;
    this.agreement.hasMedia = media.isOn;
    switch (frame.type) {
      case 'attempt':
        this.#applyRoster(frame);
        this.#enter(yield* this.agreement.begin(frame, (qualm) => this.#mayOverlook(qualm)));
        break;
      case 'bundle':
        this.#enter(yield* this.agreement.advance(frame));
        break;
      case 'challenge':
        connection.send(yield* this.#seatKeys.publish(frame));
        break;
      case 'opening':
        yield* this.#seatKeys.accept(frame);
        break;
      case 'seatKey':
        yield* this.#takeSeatKey(roster.peerAt(frame.seat), frame);
        break;
      case 'ask':
        for (const card of frame.cards) roster.learn(card);
        yield* admission.consult(frame.cards.map(({ seat }) => seat));
        for (const { seat } of frame.cards) admission.noteQuestion(seat);
    }
  }

  *#takeSeatKey(peer: Peer | undefined, frame: FromRelay<'seatKey'>): Task {
    const { context, connection, admission } = this.#parts;
    if (frame.purpose === 'handOver') {
      connection.send(yield* this.#keeper.open(peer, frame));
    } else if (frame.purpose === 'messages') {
      yield* this.#pairs.open(peer, frame);
    } else if (
      peer &&
      peer.card.member.fingerprint === context.credentials.invite.host &&
      this.#seatKeys.verify(peer, frame)
    ) {
      admission.noteProvenHost(peer);
    }
  }

  #applyRoster(frame: FromRelay<'attempt'>): void {
    const { context, connection, roster, admission, refresh } = this.#parts;
    const removed = frame.removed.map((it) => ({ ...it, peer: roster.peerAt(it.seat) }));
    roster.apply(frame);
    refresh.forgetRequest();
    for (const { seat, peer, closeCode } of removed) {
      if (closeCode !== 0) admission.noteGone(seat, peer, true);
      else if (connection.oldWire) admission.noteGone(seat, undefined, true);
      const warning = peer && droppedMemberWarning(peer.card.member, closeCode);
      if (warning) context.warn(warning);
    }
  }

  /**
   * Old members hear of a removal only in a message, and a lone objection to a seat that they accept
   * would cost this member its own. So until they are told, it goes along with an epoch that will
   * carry its notices and nothing else.
   */
  #mayOverlook({ seat, verdict }: Verdicts[number]): boolean {
    const { roster, epochs, sharing } = this.#parts;
    const peer = roster.peerAt(seat);
    if (!peer || !['removed', 'banned', 'locked'].includes(verdict)) return false;
    if (!roster.seats.some((other) => roster.peerAt(other)?.card.details === undefined))
      return false;
    if (epochs.latest)
      return epochs.firstSharedWith(peer) !== undefined && !sharing.hasToldOldMembers;
    return (
      seat <
      (roster.seats.find((other) => roster.peerAt(other)?.card.member.id === this.#selfId) ?? 0)
    );
  }

  #enter(epoch: LiveEpoch | undefined): void {
    if (!epoch) return;
    this.#parts.sharing.noteEpoch(epoch, !this.hasHadEpoch);
    this.#parts.announcer.epoch(epoch);
    this.#pairs.noteEpoch();
    this.hasHadEpoch = true;
  }
}
