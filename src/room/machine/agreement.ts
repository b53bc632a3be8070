import { type Bytes, equalBytes, wipe } from '../../base/bytes.js';
import { decode, Reader, u32 } from '../../base/codec.js';
import type { ConclaveError } from '../../base/errors.js';
import type { Inbox } from '../../group/rounds.js';
import type { Card } from '../../identity/cards.js';
import { handedSecret, handOverBinding, SEED_BYTES } from '../../messaging/hand-over.js';
import { attemptContext, handOverContext, KeySchedule } from '../../messaging/key-schedule.js';
import { type Answer, type FromRelay, handOverLayout } from '../../wire/frames.js';
import type { HandshakeRound } from '../types.js';
import type { Admission, Verdicts } from './admission.js';
import { violation } from './close-reasons.js';
import type { Connection } from './connection.js';
import type { Context, Task } from './effects.js';
import type { Attempt, Epochs, LiveEpoch } from './epochs.js';
import { blaming, Handshake } from './handshake.js';
import type { Keeper } from './keeper.js';
import type { Peer, Roster } from './roster.js';
import { RosterDigest } from './roster-digest.js';
import type { SeatKeys } from './seat-keys.js';

export interface AgreementParts {
  readonly context: Context;
  readonly connection: Connection;
  readonly roster: Roster;
  readonly admission: Admission;
  readonly epochs: Epochs;
  readonly seatKeys: SeatKeys;
  readonly keeper: Keeper;
  readonly self: Card;
}

/** The attempt that this member is in. */
interface Running {
  readonly attempt: Attempt;
  readonly context: Bytes;
  handshake?: Handshake | undefined;
  /** The ring's seed, while this member waits for the keeper to hand it round. */
  seed?: Bytes;
  rounds: readonly HandshakeRound[];
}

/** Turns the relay's attempts into epochs, during one stay. Each method returns the epoch that it gave. */
export class Agreement {
  /** Of the latest attempt. */
  serial = 0;
  /** When the latest attempt came, if it has given no epoch. */
  fruitlessSince = Infinity;
  /** Since when the relay has owed this member the next step of a ring. */
  owedSince = Infinity;
  lastFailure: ConclaveError | undefined;
  hasMedia = false;
  readonly #parts: AgreementParts;
  readonly #digest = new RosterDigest();
  #running: Running | undefined;
  #lastAnswer: Answer | undefined;

  constructor(parts: AgreementParts) {
    this.#parts = parts;
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** The last answer may have been lost with the connection. The relay ignores one that it has. */
  resume(): void {
    if (this.#lastAnswer) this.#parts.connection.send(this.#lastAnswer);
    if (this.owedSince < Infinity) this.owedSince = this.#parts.context.now;
  }

  abandon(): void {
    if (this.#running?.handshake && this.hasMedia)
      this.#parts.context.emit({ type: 'keys', event: { type: 'abandon' } });
    this.#running?.handshake?.abandon();
    wipe(this.#running?.seed);
    this.#running = this.#lastAnswer = undefined;
    this.owedSince = Infinity;
  }

  /** For an attempt whose roster has been applied. `mayOverlook` names refusals that must wait. */
  *begin(
    frame: FromRelay<'attempt'>,
    mayOverlook: (qualm: Verdicts[number]) => boolean,
  ): Task<LiveEpoch | undefined> {
    const { context, connection, roster, admission } = this.#parts;
    const { now: begunAt, step: begunIn } = context;
    // Serials only rise, and a stay's keys end with it, so no epoch can be handed twice.
    const serial = connection.oldWire?.serial ?? u32.read(new Reader(frame.attemptId));
    if (serial <= this.serial) throw violation('it repeated an attempt');
    this.abandon();
    this.serial = serial;
    this.fruitlessSince = begunAt;

    const peers: Peer[] = [];
    for (const seat of roster.seats) {
      const peer = roster.peerAt(seat);
      if (peer) peers.push(peer);
    }
    const self = peers.find(({ card }) => card.member.id === this.#parts.self.member.id);
    if (!self) throw violation("its roster lacks this member's card");
    const isInRing = frame.ring.length === 0 || frame.ring.includes(self.seat);
    if (!isInRing) roster.kemKeysOf([], []);
    // A seat with a forged card has no peer, and must be judged too.
    const doubtful =
      peers.length < roster.seats.length
        ? roster.seats
        : admission.uncleared(peers).map(({ seat }) => seat);
    const qualms = (yield* admission.consult(doubtful)).filter((qualm) => !mayOverlook(qualm));
    const ring =
      frame.ring.length === 0 ? peers : frame.ring.flatMap((seat) => roster.peerAt(seat) ?? []);
    const kemKeys = isInRing
      ? roster.kemKeysOf(this.#neededOf(ring, self), frame.kemKeys)
      : undefined;
    if (isInRing && qualms.length > 0) {
      this.#object(1, qualms);
      return;
    }
    if (qualms.some(({ verdict, seat }) => verdict === 'retired' || !roster.peerAt(seat)))
      return undefined;

    const attempt: Attempt = { serial, peers, ring, self, begunAt, begunIn };
    const running: Running = (this.#running = {
      attempt,
      context: this.#contextOf(frame, attempt),
      rounds: [],
    });
    admission.noteObjection([]);
    if (!kemKeys) return this.takeHandOver({ serial, handOver: frame.handOver });
    if (ring !== peers && ring[0] === self) {
      if (ring.length === 1) return this.#hand(running, 1, context.random(SEED_BYTES));
      const { unproven } = this.#parts.keeper.survey(attempt);
      if (unproven.length > 0) {
        this.#doubt(1, unproven);
        return;
      }
    }
    running.handshake = new Handshake(context, attempt, running.context, kemKeys);
    return yield* this.advance();
  }

  *advance(inbox?: Inbox): Task<LiveEpoch | undefined> {
    const { context, epochs } = this.#parts;
    const running = this.#running;
    const handshake = running?.handshake;
    if (!running || !handshake) throw violation('it sent a round outside any attempt');
    const { attempt } = running;
    const isWhole = attempt.ring === attempt.peers;
    const step = yield* handshake.step(inbox);
    const turn = { serial: attempt.serial, round: handshake.round };
    if (step.outcome === 'continue') {
      const { broadcast, directs, candidateSecret } = step.outbox;
      if (candidateSecret && isWhole && this.hasMedia && !this.#hasQualms(attempt))
        yield* handshake.prepareMedia(candidateSecret);
      // A newcomer that is set aside after the first round waits for as long as the relay lets it.
      if (epochs.latest) this.owedSince = context.now;
      this.#answer({ type: 'submit', ...turn, broadcast, directs });
      return undefined;
    }
    if (step.outcome === 'failed') {
      this.#complain(turn.round, step.error, step.suspects);
      return;
    }
    running.handshake = undefined;
    running.rounds = handshake.finishedRounds;
    if (!isWhole && attempt.ring[0] === attempt.self)
      return this.#hand(running, turn.round, step.secret);
    this.#answer({ type: 'done', ...turn });
    if (isWhole) return this.#enter(running, new KeySchedule(step.secret), attempt.begunAt);
    running.seed = step.secret;
    return undefined;
  }

  takeHandOver({
    serial,
    handOver,
  }: Pick<FromRelay<'handOver'>, 'serial' | 'handOver'>): LiveEpoch | undefined {
    const running = this.#running;
    // This member has already objected or complained.
    if (running?.attempt.serial !== serial) return undefined;
    const { attempt, context, seed: ownSeed } = running;
    const [keeper] = attempt.ring;
    const isInRing = attempt.ring.includes(attempt.self);
    if (!keeper || attempt.ring === attempt.peers || (isInRing && !ownSeed))
      throw violation('it sent a hand-over out of turn');
    const { epochId, ageMs, slice } = decode(handOverLayout, handOver);
    const handed = this.#parts.seatKeys.readSlice(
      keeper,
      slice,
      handOverBinding(context, epochId, ageMs),
    );
    const schedule = handed && this.#scheduleOf(running, handed.seed);
    const isRight =
      schedule &&
      equalBytes(schedule.id, epochId) &&
      equalBytes(ownSeed ?? handed.seed, handed.seed);
    wipe(handed?.seed);
    if (!isRight || this.#parts.epochs.hasSeen(epochId)) {
      schedule?.wipe();
      this.#complain(0, blaming([keeper], 'a hand-over does not open'), []);
      return;
    }
    // The relay can hold a hand-over back, but cannot make it older than the key that it names.
    if (isInRing) return this.#enter(running, schedule, attempt.begunAt - ageMs);
    return this.#enter(running, schedule, handed.drawnAt - ageMs, handed.drawnIn);
  }

  #neededOf(ring: readonly Peer[], self: Peer): readonly Peer[] {
    if (this.#parts.context.credentials.suite.needsEveryPublicKey) return ring;
    const position = ring.indexOf(self);
    return [ring.at(position - 1) ?? self, ring[(position + 1) % ring.length] ?? self];
  }

  #contextOf({ attemptId, ring: seats }: FromRelay<'attempt'>, { peers, ring }: Attempt): Bytes {
    const { suite, invite, needsEveryone } = this.#parts.context.credentials;
    const cards = ring.map(({ card }) => card);
    if (ring === peers) return attemptContext(suite.id, invite.roomId, attemptId, cards);
    if (needsEveryone || peers.some(({ card }) => !card.details))
      throw violation('it left seats out of a ring that needs everyone');
    if (
      new Set(ring).size !== seats.length ||
      ring.length >= peers.length ||
      !ring.every((peer) => peers.includes(peer))
    ) {
      throw violation('its ring is not a part of its roster');
    }
    return handOverContext(suite.id, invite.roomId, attemptId, this.#digest.of(peers), cards);
  }

  #hasQualms({ peers }: Attempt): boolean {
    return peers.some(
      (peer) => !['admitted', 'host'].includes(this.#parts.admission.verdictOn(peer)),
    );
  }

  #scheduleOf({ context }: Running, seed: Uint8Array): KeySchedule {
    return new KeySchedule(
      handedSecret(context, this.#parts.context.credentials.invite.scheduleSecret, seed),
    );
  }

  /** Wipes `seed`. */
  #hand(running: Running, round: number, seed: Uint8Array): LiveEpoch | undefined {
    const { context, keeper } = this.#parts;
    const { attempt } = running;
    try {
      const { aliveAfter, unproven } = keeper.survey(attempt);
      if (unproven.length > 0) {
        this.#doubt(round, unproven);
        return;
      }
      const schedule = this.#scheduleOf(running, seed);
      const ageMs = Math.ceil(context.now - aliveAfter);
      const slices = keeper.slices(
        attempt,
        handOverBinding(running.context, schedule.id, ageMs),
        seed,
      );
      this.#answer({
        type: 'hand',
        serial: attempt.serial,
        round,
        epochId: schedule.id,
        ageMs,
        slices,
      });
      return this.#enter(running, schedule, aliveAfter);
    } finally {
      wipe(seed);
    }
  }

  #enter(
    { attempt, rounds, seed }: Running,
    schedule: KeySchedule,
    aliveAfter: number,
    freshAfter = attempt.begunIn,
  ): LiveEpoch {
    wipe(seed);
    this.#running = this.lastFailure = undefined;
    this.owedSince = this.fruitlessSince = Infinity;
    return this.#parts.epochs.begin(attempt, schedule, { aliveAfter, freshAfter, rounds });
  }

  #answer(answer: Answer): void {
    this.#lastAnswer = answer;
    this.#parts.connection.send(answer);
  }

  #doubt(round: number, unproven: readonly Peer[]): undefined {
    this.#object(
      round,
      unproven.map(({ seat }) => ({ seat, verdict: 'unproven' })),
    );
  }

  #object(round: number, verdicts: Verdicts): undefined {
    this.abandon();
    this.#parts.admission.noteObjection(verdicts);
    this.#answer({ type: 'object', serial: this.serial, round, verdicts });
  }

  #complain(round: number, error: ConclaveError, suspects: readonly number[]): undefined {
    this.abandon();
    this.lastFailure = error;
    this.#answer({ type: 'complain', serial: this.serial, round, suspects });
    this.#parts.context.warn(error);
  }
}
