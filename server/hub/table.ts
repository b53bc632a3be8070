import { concat, uint32 } from '../../src/base/bytes.js';
import { Alarm } from '../../src/base/clock.js';
import type { CloseCode } from '../../src/wire/close-codes.js';
import type { Answer } from '../../src/wire/frames.js';
import { ATTEMPT_ID_BYTES } from '../../src/wire/limits.js';
import { announceAttempt, announceDepartures } from './announce.js';
import { Board } from './board.js';
import { EpochAge } from './epoch-age.js';
import { type KeyDesk, MAX_WITNESSES } from './key-desk.js';
import { keyByDone } from './keying.js';
import { Lineup } from './lineup.js';
import type { Occupant } from './occupant.js';
import { Officers } from './officers.js';
import { Pace } from './pace.js';
import type { PostOffice } from './post-office.js';
import { Referee } from './referee.js';
import { chooseRing, MAX_RING_SIZE, reordered, withoutNewcomers } from './ring-choice.js';
import type { Round } from './round.js';
import { type AttemptOutcome, type HubEnvironment } from './types.js';

/** A departure is announced with the next epoch, or after this long. */
const ANNOUNCE_MS = 1000;
/** After this many strict attempts without an epoch, newcomers wait until the others have had one. */
const FRUITLESS_WITH_NEWCOMERS = 2;
const CUT_SHORT_KEPT = 16;
/** After this many attempts without an epoch, those who hold pair keys have had their chances. */
const FRUITLESS_WITH_READY = 6;

/** What the room lends to each of its tables. */
export interface TableParts {
  readonly roomId: string;
  readonly environment: HubEnvironment;
  readonly keys: KeyDesk;
  readonly post: PostOffice;
  nextSerial(): number;
  /** Ends a seat. It takes the seat from its table, and does not make that proceed. */
  evict(occupant: Occupant, code: CloseCode, reason: string): void;
  /** A strict attempt has ended in objections. */
  objected(table: Table, round: Round): void;
  /** A timer has run out, so the room should proceed. */
  wake(): void;
}

/**
 * One roster, and which attempt it needs next. A room has one table, unless its members cannot agree
 * on who belongs.
 */
export class Table {
  /** In roster order. */
  seats: readonly Occupant[] = [];
  readonly officers: Officers;
  readonly age: EpochAge;
  readonly board = new Board();
  readonly #parts: TableParts;
  readonly #alarm: Alarm;
  readonly #pace: Pace;
  /** Of the running attempt. */
  #referee: Referee | undefined;
  #latest: Lineup | undefined;
  /** Rings of the whole roster that were cut short, which some members may yet finish. */
  #cutShort: Lineup[] = [];
  /** What the next attempt is for, if one is needed. A `departure` is the most urgent. */
  readonly #needs = new Set<'join' | 'refresh' | 'departure' | 'retry'>();
  #announceAt = Infinity;
  #failures = 0;
  /** How many of the seats take no hand-over. */
  #strictSeats = 0;

  constructor(parts: TableParts) {
    this.#parts = parts;
    this.officers = new Officers(parts.keys);
    this.age = new EpochAge(parts.environment.clock);
    this.#alarm = new Alarm(parts.environment.clock);
    this.#pace = new Pace(parts.environment);
  }

  /** Whether every ring must hold everyone. Members of one room agree on that, unless one lies. */
  get isStrict(): boolean {
    const count = this.#strictSeats;
    return count > 0 && (2 * count >= this.seats.length || this.seats.some(({ isOld }) => isOld));
  }

  /** Those whose nonces go into a challenge: the officers, and whoever is likely to follow them. */
  get witnesses(): Occupant[] {
    const likely = new Set([...this.officers.sitting, ...this.seats.slice(0, MAX_WITNESSES)]);
    return [...likely].filter(({ isOld }) => !isOld).slice(0, MAX_WITNESSES);
  }

  /** Whether anyone is there to let a newcomer in. */
  get isResponsive(): boolean {
    const isAnyKeyed = this.seats.some(({ isKeyed }) => isKeyed);
    return this.seats.some((it) => it.isKeyed === isAnyKeyed && it.isResponsive) || this.isStrict;
  }

  /** A strict round must have every answer before anyone is judged by it. */
  get isGathering(): boolean {
    return this.#referee?.lineup.isStrict === true;
  }

  /** Whether no attempt is running or needed, now or once a newcomer has answered its challenge. */
  get isSettled(): boolean {
    return !this.#referee && this.#needs.size === 0 && this.seats.every(({ isKeyed }) => isKeyed);
  }

  /** For a table that was read from a journal, once its seats are back. */
  carryOn(wasSettled: boolean): void {
    this.#needs.clear();
    if (!wasSettled) this.#needs.add('retry');
    this.#announceAt = 0;
  }

  add(occupant: Occupant): void {
    this.seats = [...this.seats, occupant];
    this.#strictSeats += Number(occupant.join.needsEveryone);
    this.officers.noteSeatKey(occupant);
    occupant.table = this;
    occupant.isKeyed = false;
    this.board.showTo(occupant);
    this.#needs.add('join');
  }

  remove(occupant: Occupant): void {
    this.seats = this.seats.filter((other) => other !== occupant);
    this.#strictSeats -= Number(occupant.join.needsEveryone);
    this.officers.forget(occupant);
    occupant.table = undefined;
    this.#referee?.round.forget(occupant);
    if (occupant.isKeyed || this.#latest?.holds(occupant)) this.#needs.add('departure');
    this.#announceAt = 0;
  }

  /** `serial` is the last attempt that the member saw. One that began since serves as well. */
  rekey(occupant: Occupant, serial: number): void {
    if (serial !== occupant.known?.serial || this.#parts.post.latestSerialOf(occupant) === 0)
      return;
    // A handed epoch is only as fresh as the seat key that it names.
    if (!this.isStrict && (occupant.wish === 'missed' || !occupant.isPrompt)) {
      occupant.wish = 'missed';
      this.#parts.keys.challenge(occupant, this.witnesses);
    } else {
      occupant.wish = 'ring';
      this.#needs.add('refresh');
    }
  }

  noteSeatKey(occupant: Occupant): void {
    this.officers.noteSeatKey(occupant);
    if (occupant.wish === 'missed') {
      occupant.wish = undefined;
      this.#needs.add('retry');
    }
    if (!occupant.isKeyed && !this.#referee?.lineup.holds(occupant)) this.#needs.add('join');
  }

  retry(): void {
    this.#needs.add('retry');
  }

  /** Returns whether the round has all that it was waiting for. Throws a Violation out of turn. */
  record(occupant: Occupant, answer: Answer): boolean {
    const referee = this.#referee;
    if (!referee?.awaits(occupant, answer)) return this.#recordStale(occupant, answer);
    const outcome = referee.record(occupant, answer);
    if (outcome) this.#end(referee, outcome);
    return outcome !== undefined || referee.round.awaited.size === 0;
  }

  /** Does whatever the present state calls for. */
  proceed(): void {
    const { clock } = this.#parts.environment;
    const referee = this.#referee;
    const outcome = referee?.tend(this.#needs.has('departure'));
    if (referee && outcome) this.#end(referee, outcome);
    if (this.seats.length === 0) {
      this.stop();
      return;
    }
    const { isStrict } = this;
    if (isStrict) this.officers.dismiss(() => true);
    else this.officers.choose(this.seats, this.#pace.fruitless < FRUITLESS_WITH_READY);
    if (!this.#referee && this.#needs.size > 0 && this.#pace.resumesAt <= clock.now())
      this.#begin(isStrict);
    for (const officer of this.officers.sitting) this.officers.offerTo(officer);
    if (this.#announceAt <= clock.now()) {
      const delayMs = isStrict ? 0 : ANNOUNCE_MS;
      this.#announceAt = announceDepartures(this.seats, clock.now() - delayMs) + delayMs;
    }
    const due = [this.#announceAt, this.#referee ? this.#pace.deadline : this.#pace.resumesAt];
    const wakeAt = Math.min(...due.filter((time) => time > clock.now()));
    if (wakeAt === Infinity) this.#alarm.clear();
    else this.#alarm.set(wakeAt - clock.now(), () => this.#parts.wake());
  }

  stop(): void {
    this.#alarm.clear();
  }

  #recordStale(occupant: Occupant, answer: Answer): boolean {
    occupant.flow.countRequest();
    const finished =
      answer.type === 'done' && this.#cutShort.find(({ serial }) => serial === answer.serial);
    if (finished && finished.holds(occupant)) {
      this.#parts.post.open(finished, [occupant]);
      keyByDone(finished, occupant, this.#latest);
    }
    // A complaint in round 0 says that a hand-over did not open.
    if (answer.type !== 'complain' || answer.serial !== occupant.known?.serial) return false;
    if (this.#pace.heedsComplaintOf(occupant)) occupant.known.keeper?.noteLate();
    else if (!this.#pace.allowsRetry()) return false;
    this.#needs.add('retry');
    return true;
  }

  #begin(isStrict: boolean): void {
    const { environment } = this.#parts;
    const parts = isStrict ? this.#planStrict() : this.#plan();
    if (!parts) return;
    const serial = this.#parts.nextSerial();
    const attemptId = concat(uint32(serial), environment.randomBytes(ATTEMPT_ID_BYTES - 4));
    const lineup = (this.#latest = new Lineup(attemptId, serial, { ...parts, isStrict }));
    const { keeper } = lineup;
    this.#needs.clear();
    this.#parts.post.tellOfMissed(lineup);
    this.#referee = new Referee(lineup, this, this.#parts, this.#pace);
    this.#pace.begin(lineup, keeper ? this.officers.offerAll(keeper, (it) => lineup.holds(it)) : 0);
    this.#pace.spend(announceAttempt(lineup));
  }

  #planStrict(): Pick<Lineup, 'roster' | 'ring'> {
    const { seats } = this;
    const hasEpoch = (it: Occupant): boolean => this.#parts.post.latestSerialOf(it) > 0;
    const roster =
      this.#pace.fruitless >= FRUITLESS_WITH_NEWCOMERS ? withoutNewcomers(seats, hasEpoch) : seats;
    return { roster, ring: roster };
  }

  #plan(): Pick<Lineup, 'roster' | 'ring'> | undefined {
    const { seats } = this;
    const [keeper] = this.officers.sitting;
    const needs = this.#needs;
    if (!keeper || keeper.awaySince !== undefined || keeper.hasQualmsAtTable) return undefined;
    const wantsRing = needs.has('refresh') || seats.length <= MAX_RING_SIZE;
    const ring =
      wantsRing && !needs.has('departure') && !needs.has('retry')
        ? chooseRing(seats, keeper)
        : [keeper];
    // A newcomer outside the ring must first sign the keeper's nonce.
    const isIncluded = (it: Occupant): boolean =>
      it.isKeyed || it.seatKey?.provenTo.has(keeper) === true || ring.includes(it);
    const roster = seats.filter(isIncluded);
    for (const it of seats) if (!isIncluded(it)) this.#parts.keys.challenge(it, this.witnesses);
    if (needs.size > 1 || !needs.has('join') || roster.some((it) => !it.isKeyed))
      return { roster, ring };
    needs.clear();
    return undefined;
  }

  #end({ lineup, round }: Referee, outcome: AttemptOutcome): void {
    const { roomId, environment } = this.#parts;
    this.#referee = undefined;
    const durationMs = this.#pace.end(outcome === 'epoch');
    if (outcome === 'epoch') {
      this.#noteEpoch(lineup);
    } else {
      this.#needs.add('retry');
      if (!lineup.keeper) this.#cutShort = [...this.#cutShort.slice(1 - CUT_SHORT_KEPT), lineup];
    }
    environment.observer.attemptEnded?.(roomId, outcome, lineup.roster.length, durationMs);
    if (!lineup.isStrict) return;
    if (outcome === 'objection') this.#parts.objected(this, round);
    if (outcome === 'failure') {
      const isShuffled = this.#failures++ % 2 === 1;
      const lots = isShuffled ? environment.randomBytes(4 * this.seats.length) : undefined;
      this.seats = reordered(this.seats, lots);
    }
  }

  #noteEpoch(lineup: Lineup): void {
    this.#failures = 0;
    if (lineup.keeper) this.#announceAt = 0;
    else this.age.noteWholeRing();
    for (const occupant of lineup.ring) {
      occupant.contributedIn = lineup.serial;
      if (occupant.wish === 'ring' && !this.#needs.has('refresh')) occupant.wish = undefined;
    }
    for (const occupant of lineup.roster) {
      occupant.strikes = 0;
      if (occupant.wish && !this.#needs.has('refresh')) occupant.wish = 'missed';
    }
    if (this.seats.some((it) => !it.isKeyed)) this.#needs.add('join');
  }
}
