import { type Bytes, wipe } from '../base/bytes.js';
import { ConclaveError, type Member } from '../base/errors.js';
import type { Inbox } from '../group/rounds.js';
import { type Card, openCard, type SealedRecords, sealRecords } from '../identity/cards.js';
import type { FrameOf, MemberFrame, RelayFrame } from '../wire/frames.js';
import type { Verdict } from './admission.js';
import { droppedMemberWarning, violation } from './close-reasons.js';
import type { LiveEpoch } from './epochs.js';
import { type Attempt, Handshake } from './handshake.js';
import { receiveMessage } from './receiver.js';
import type { RoomParts } from './room-parts.js';
import { type Peer, Roster } from './roster.js';
import { Sender } from './sender.js';

/** How long the relay may owe this member a round or an acknowledgement. */
const MAX_OWED_MS = 120_000;

export interface SeatListener {
  transmit(frame: MemberFrame): void;
  epoch(epoch: LiveEpoch, isFirst: boolean): void;
  /** Called at once, and not after the round that the same frame may go on to compute. */
  departure(): void;
  /** Whether the other members have been sent every removal that this one knows of. */
  hasSharedRules(): boolean;
}

/** The protocol state of one connection. A member that reconnects takes a new seat. */
export class Seat {
  readonly card: Card;
  readonly sender: Sender;
  /** The latest epoch on this seat. */
  epoch: LiveEpoch | undefined;
  /** Whether that epoch's key is known to a member that has left or is excluded. */
  hasDeparture = false;
  /** Those whom this member refused in the latest attempt. */
  refused: Member[] = [];
  lastFailure: ConclaveError | undefined;
  attemptsSeen = 0;

  readonly #parts: RoomParts;
  readonly #listener: SeatListener;
  readonly #records: SealedRecords;
  readonly #roster: Roster;
  #handshake: Handshake | undefined;
  #lastAttemptId: Uint8Array | undefined;
  #expectsEpoch = true;
  #owesDecision = false;
  #isAbandoned = false;
  #roundOwedSince = Infinity;

  constructor(parts: RoomParts, listener: SeatListener) {
    const { credentials } = parts;
    const { invite, identity, name } = credentials;
    this.#parts = parts;
    this.#listener = listener;
    this.#records = sealRecords(invite.cardKey, identity, name);
    const card = openCard(invite.cardKey, this.#records.card);
    if (!card) throw new ConclaveError('handshake-failed', "This member's own card does not open");
    this.card = card;
    this.#roster = new Roster(credentials);
    this.sender = new Sender(parts, card, listener.transmit.bind(listener));
  }

  get isRekeying(): boolean {
    return this.#expectsEpoch;
  }

  get sendableEpoch(): LiveEpoch | undefined {
    const { epoch } = this;
    return epoch && !this.hasDeparture && this.#parts.epochs.msUntilExpiry(epoch) > 0
      ? epoch
      : undefined;
  }

  get isOverdue(): boolean {
    const owedSince = Math.min(this.#roundOwedSince, this.sender.acknowledgementOwedSince);
    return this.#parts.clock.now() - owedSince > MAX_OWED_MS;
  }

  joinFrame(token: Uint8Array): MemberFrame {
    const { invite, suite } = this.#parts.credentials;
    return {
      type: 'join',
      accessProof: invite.accessProof,
      token,
      maxMembers: suite.maxMembers,
      needsEveryKemKey: suite.needsEveryPublicKey,
      ...this.#records,
    };
  }

  async handle(frame: RelayFrame): Promise<void> {
    switch (frame.type) {
      case 'welcome':
        this.sender.maxFrameBytes = frame.maxFrameBytes;
        break;
      case 'attempt':
        await this.#beginAttempt(frame);
        break;
      case 'bundle':
        await this.#advance(frame);
        break;
      case 'departed':
        this.#noteDeparture(frame.seat);
        break;
      case 'signingKey':
        this.#learnSigningKey(frame);
        break;
      case 'deliver':
        this.#receive(frame);
        break;
      case 'acknowledge':
        this.sender.acknowledge(frame.count);
        break;
      case 'pong':
        break;
    }
  }

  /** Asks for an attempt after the latest one. The relay ignores this if it has begun one. */
  askForRekey(): void {
    if (!this.#lastAttemptId) return;
    this.#expectsEpoch = true;
    this.#roundOwedSince = this.#parts.clock.now();
    this.#listener.transmit({ type: 'rekey', lastAttemptId: this.#lastAttemptId });
  }

  reportDecision(): void {
    if (this.#owesDecision) this.#listener.transmit({ type: 'decided' });
    this.#owesDecision = false;
  }

  checkForDepartures(): void {
    for (const peer of this.epoch?.attempt.peers ?? []) {
      peer.isExcluded ||= this.#parts.rules.excludes(peer.card);
      this.hasDeparture ||= peer.hasLeft || peer.isExcluded;
    }
    if (this.hasDeparture) this.#listener.departure();
  }

  abandon(): void {
    this.#isAbandoned = true;
    this.#handshake?.abandon();
    this.sender.abandon();
  }

  async #beginAttempt(frame: FrameOf<'attempt'>): Promise<void> {
    const { clock, admission } = this.#parts;
    this.#handshake?.abandon();
    this.#handshake = undefined;
    this.#lastAttemptId = frame.attemptId;
    this.#expectsEpoch = true;
    this.#roundOwedSince = this.epoch ? clock.now() : Infinity;
    this.attemptsSeen++;

    const warnings = frame.removed.flatMap(({ seat, closeCode }) => {
      const member = this.#roster.peerAt(seat)?.card.member;
      return (member && droppedMemberWarning(member, closeCode)) ?? [];
    });
    const ring = this.#roster.apply(frame);
    if (frame.removed.length > 0) this.checkForDepartures();
    for (const warning of warnings) this.#parts.events.emit('warning', warning);
    const position = ring.findIndex((peer) => peer?.card.member.id === this.card.member.id);
    if (position < 0) throw violation("its roster lacks this member's card");
    admission.forgetOutside(ring);
    // The app's policy and listeners have run by now, and may have closed the room.
    if (this.#objectTo(ring, position) || this.#isAbandoned) return;

    const peers = ring.filter((peer) => peer !== undefined);
    const attempt: Attempt = {
      id: frame.attemptId,
      number: this.attemptsSeen,
      peers,
      position,
      self: this.card,
      startedAt: clock.now(),
    };
    this.#handshake = new Handshake(this.#parts, attempt);
    await this.#advance();
  }

  #verdictOn(peer: Peer | undefined, ownSeat: number): Verdict {
    const { rules, admission } = this.#parts;
    if (!peer) return 'refused';
    peer.isExcluded ||= rules.excludes(peer.card);
    if (peer.isExcluded) {
      // A lone objection to an incumbent would cost this member its own seat. Until the others
      // can join in, it goes along with an epoch that will carry its notices and nothing else.
      const isIncumbent = peer.firstEpoch !== undefined || (!this.epoch && peer.seat < ownSeat);
      if (!isIncumbent || (this.epoch && this.#listener.hasSharedRules())) return 'refused';
    }
    return admission.verdictOn(peer.card);
  }

  /** Returns whether there was anything to object to. */
  #objectTo(ring: readonly (Peer | undefined)[], ownPosition: number): boolean {
    const objection = { refused: new Array<number>(), undecided: new Array<number>() };
    const ownSeat = ring[ownPosition]?.seat ?? 0;
    ring.forEach((peer, position) => {
      const verdict = position === ownPosition ? 'admitted' : this.#verdictOn(peer, ownSeat);
      if (verdict !== 'admitted') objection[verdict].push(position);
    });
    this.refused = objection.refused.flatMap((position) => ring[position]?.card.member ?? []);
    // A newcomer that the relay has set aside is owed a decision though it is not in this ring.
    this.#owesDecision ||= objection.undecided.length > 0;
    if (objection.refused.length + objection.undecided.length === 0) return false;
    this.#listener.transmit({ type: 'object', ...objection });
    return true;
  }

  async #advance(inbox?: Inbox): Promise<void> {
    const handshake = this.#handshake;
    if (!handshake) throw violation('it sent a round outside any attempt');
    const step = await handshake.step(inbox);
    if (this.#isAbandoned) {
      if (step.outcome === 'agreed') wipe(step.secret);
      return;
    }
    if (step.outcome === 'continue') {
      const { broadcast, directs } = step.outbox;
      // A newcomer that is set aside after the first round waits for as long as the relay lets it.
      if (this.epoch || inbox) this.#roundOwedSince = this.#parts.clock.now();
      this.#listener.transmit({ type: 'submit', broadcast, directs });
      return;
    }
    this.#handshake = undefined;
    if (step.outcome === 'agreed') {
      this.#listener.transmit({ type: 'done' });
      this.#beginEpoch(handshake, step.secret);
    } else {
      this.#listener.transmit({ type: 'complain', suspects: step.suspects });
      this.lastFailure = step.error;
      this.#parts.events.emit('warning', step.error);
    }
  }

  #beginEpoch({ attempt, finishedRounds }: Handshake, secret: Bytes): void {
    const isFirst = !this.epoch;
    const epoch = this.#parts.epochs.begin(attempt, finishedRounds, secret);
    for (const peer of attempt.peers) {
      if (peer.firstEpoch !== undefined) continue;
      peer.firstEpoch = epoch.view.number;
      if (isFirst) peer.nextSequence = undefined;
    }
    this.epoch = epoch;
    this.hasDeparture = false;
    this.#expectsEpoch = false;
    this.#roundOwedSince = Infinity;
    this.lastFailure = undefined;
    this.sender.beginEpoch();
    this.checkForDepartures();
    epoch.isHidden = attempt.peers.some((peer) => peer.isExcluded);
    this.#listener.epoch(epoch, isFirst);
  }

  #noteDeparture(seat: number): void {
    const peer = this.#roster.peerAt(seat);
    if (peer) peer.hasLeft = true;
    this.checkForDepartures();
  }

  #learnSigningKey({ seat, signingKey }: FrameOf<'signingKey'>): void {
    const peer = this.#roster.peerAt(seat);
    if (peer) this.#roster.learnSigningKey(peer, signingKey);
  }

  #receive({ attemptId, seat, message }: FrameOf<'deliver'>): void {
    const epoch = this.#parts.epochs.find(attemptId);
    const sender = epoch?.peerAt(seat);
    // An earlier seat's epoch counts sequence numbers apart, so a message could arrive twice.
    if (epoch?.attempt.self !== this.card) return;
    if (!sender || sender.card.member.id === this.card.member.id) return;
    if (receiveMessage(this.#parts, epoch, sender, message)) this.checkForDepartures();
  }
}
