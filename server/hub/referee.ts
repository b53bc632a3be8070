import { CLOSE } from '../../src/wire/close-codes.js';
import type { Answer, FromMember } from '../../src/wire/frames.js';
import { announceHandOver } from './announce.js';
import { blame, strike, STRIKES_ALONE } from './blame.js';
import { keyByDone, keyByFullRound, keyByHandOver, keyByLateRound } from './keying.js';
import { keyedOrAll, type Lineup } from './lineup.js';
import type { Occupant } from './occupant.js';
import type { Pace } from './pace.js';
import { Round } from './round.js';
import type { Table, TableParts } from './table.js';
import type { AttemptOutcome } from './types.js';

/**
 * Takes one attempt through its rounds, and says how it ended. A strict attempt runs until its round
 * has every answer. Any other has a short deadline.
 */
export class Referee {
  readonly lineup: Lineup;
  round: Round;
  readonly #table: Table;
  readonly #parts: TableParts;
  readonly #pace: Pace;

  constructor(lineup: Lineup, table: Table, parts: TableParts, pace: Pace) {
    this.lineup = lineup;
    this.round = new Round(lineup, 1);
    this.#table = table;
    this.#parts = parts;
    this.#pace = pace;
  }

  awaits(occupant: Occupant, { serial, round }: Answer): boolean {
    return (
      serial === this.lineup.serial &&
      round === this.round.number &&
      this.round.awaited.has(occupant)
    );
  }

  /** Returns the outcome, if this answer ends the attempt. Throws a Violation out of turn. */
  record(occupant: Occupant, answer: Answer): AttemptOutcome | undefined {
    const { lineup } = this;
    this.round.record(occupant, answer);
    if (answer.type === 'done' && !lineup.keeper) {
      this.#parts.post.open(lineup, [occupant]);
      keyByDone(lineup, occupant, lineup);
    } else if (answer.type === 'hand') {
      this.#handOver(occupant, answer);
      return 'epoch';
    } else if (answer.type === 'object' && !lineup.isStrict) {
      this.#heedObjection(occupant, answer);
      return 'objection';
    }
    return undefined;
  }

  /** Returns the outcome, if the attempt is over. `isDepartureDue` pre-empts a ring. */
  tend(isDepartureDue: boolean): AttemptOutcome | undefined {
    const { lineup, round } = this;
    const { awaited } = round;
    const isLate = this.#pace.isOverdue(lineup);
    if (lineup.isStrict) {
      for (const it of awaited) {
        if (isLate) this.#parts.evict(it, CLOSE.late, `no answer in round ${round.number}`);
        else if (this.#pace.hasGivenUpOn(it))
          this.#parts.evict(it, CLOSE.expired, 'the ring needs every seat');
      }
    } else if (round.hasLostMember || (isDepartureDue && lineup.ring.length > 1)) {
      return 'departure';
    } else if (awaited.size > 0 && (isLate || [...awaited].some(({ link }) => !link))) {
      for (const it of awaited) if (isLate) it.noteLate();
      const [keeper] = lineup.ring;
      if (lineup.ring.length === 1 && keeper?.link && !this.#isReplaceable(keeper))
        return undefined;
      this.#table.officers.dismiss((it) => awaited.has(it));
      keyByLateRound(round);
      return 'late';
    }
    return awaited.size === 0 ? this.#closeRound() : undefined;
  }

  /** A late keeper goes on, unless another can do better. */
  #isReplaceable(keeper: Occupant): boolean {
    const { seats, officers } = this.#table;
    const isWorking = this.#pace.isStillWorking(keeper);
    return keyedOrAll(seats).some(
      (it) => it !== keeper && (!isWorking || officers.isReady(it, seats)) && it.isResponsive,
    );
  }

  #closeRound(): AttemptOutcome | undefined {
    const { lineup, round } = this;
    if (round.count('object') > 0) return 'objection';
    keyByFullRound(round);
    if (round.hasLostMember) return 'departure';
    if (round.count('done') === round.answers.size) return 'epoch';
    if (round.count('submit') < round.answers.size) {
      this.#blame();
      return 'failure';
    }
    this.#pace.spend(round.sendBundles());
    this.round = new Round(lineup, round.number + 1);
    this.#pace.beginRound(lineup);
    return undefined;
  }

  #blame(): void {
    const { lineup, round } = this;
    if (!lineup.isStrict) {
      for (const occupant of blame(round)) occupant.pulse.noteLate();
      return;
    }
    const worst = strike(round);
    if (!worst) return;
    this.#parts.evict(worst, CLOSE.faulty, `blamed for ${worst.strikes} failed handshakes`);
    for (const occupant of lineup.ring) occupant.strikes = 0;
  }

  /** The room weighs refusals. What is left here is a keeper's doubt that a seat is alive. */
  #heedObjection(objector: Occupant, { verdicts }: FromMember<'object'>): void {
    const table = this.#table;
    const doubted = new Set(
      verdicts.flatMap(({ seat, verdict }) => (verdict === 'unproven' ? seat : [])),
    );
    const suspects =
      objector === this.lineup.keeper ? table.seats.filter(({ seat }) => doubted.has(seat)) : [];
    const doubtsMember = suspects.some(({ isKeyed }) => isKeyed);
    if (doubtsMember || verdicts.length === 0) objector.pulse.noteLate();
    for (const it of suspects) {
      it.seatKey?.provenTo.delete(objector);
      const code = it.isKeyed ? CLOSE.expired : CLOSE.faulty;
      if (++it.strikes < STRIKES_ALONE) this.#parts.keys.challenge(it, table.witnesses);
      else this.#parts.evict(it, code, 'it gave no fresh and valid seat key');
    }
    if (doubtsMember) this.#pace.awaitSeatKeys();
  }

  #handOver(keeper: Occupant, hand: FromMember<'hand'>): void {
    const { lineup } = this;
    const { post } = this.#parts;
    // A seat that has been at another table meanwhile has seen a later attempt, and would refuse this one.
    const holders = lineup.roster.filter(
      ({ table, known }) => table === this.#table && (known?.serial ?? 0) <= lineup.serial,
    );
    keyByHandOver(holders);
    for (const occupant of holders) if (occupant !== keeper) occupant.introduce(keeper);
    this.#table.age.noteHandOver(lineup, keeper, hand.ageMs);
    announceHandOver(lineup, new Set(holders), hand);
    post.open(lineup, holders);
    post.awaitMedia(lineup);
  }
}
