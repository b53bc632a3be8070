// Who sits with whom. Newcomers wait until nothing stands between them and a table. Where the relay
// cannot tell who is right, each side gets a table of its own, and tables merge when they can.
import { CLOSE } from '../../src/wire/close-codes.js';
import { admits } from '../../src/wire/frames.js';
import { roomAgeOf } from './key-desk.js';
import { Merging } from './merging.js';
import type { Occupant } from './occupant.js';
import { Table, type TableParts } from './table.js';
import {
  closeCodeFor,
  GRACE_MS,
  isRefusal,
  namesHost,
  type Obstacle,
  type Vetting,
} from './vetting.js';

/** A newcomer that waits for longer is told so. */
const TELL_WAITING_MS = 400;
/** More than a member's longest backoff. */
const RETURN_MS = 30_000;

interface Wait {
  readonly since: number;
  isTold: boolean;
  /** The host was deciding on it when the host's seat ended. */
  awaitsHost: boolean;
}

function sharesCompany(a: Occupant, b: Occupant): boolean {
  return a.company.some((token) => b.company.includes(token));
}

export class Seating {
  tables: readonly Table[] = [];
  readonly #parts: TableParts;
  readonly #vetting: Vetting;
  readonly #merging: Merging;
  readonly #lobby = new Map<Occupant, Wait>();
  /** Seats that are never closed just for having come later. */
  readonly #standing = new WeakSet<Occupant>();
  readonly #returning = new WeakSet<Occupant>();
  /** Tables that were made only because nobody answered at another, and that other. */
  readonly #stopgaps = new WeakMap<Table, Table>();
  readonly #openedAt: number;

  constructor(parts: TableParts, vetting: Vetting) {
    this.#parts = parts;
    this.#vetting = vetting;
    this.#merging = new Merging(parts, this, vetting);
    this.#openedAt = parts.environment.clock.now();
  }

  /** The one that newcomers make for, unless they know of the host or their company elsewhere. */
  get main(): Table | undefined {
    return this.ranked[0];
  }

  /** The weightiest first, without the stopgaps that are no longer needed. */
  get ranked(): readonly Table[] {
    if (this.tables.length < 2) return this.tables;
    // Old members cannot move, since they refuse any seat that they have once seen go.
    const weight = ({ seats, isResponsive }: Table): number =>
      seats.length +
      (isResponsive ? 2 ** 16 : 0) +
      (seats.some(({ isOld }) => isOld) ? 2 ** 17 : 0);
    return this.tables
      .filter((it) => !this.seniorOf(it)?.isResponsive)
      .map((table) => ({ table, weight: weight(table) }))
      .sort((a, b) => b.weight - a.weight)
      .map(({ table }) => table);
  }

  /** `hadStay` says that another relay, or this one before a restart, knew the seat. */
  arrive(occupant: Occupant, hadStay: boolean): void {
    if ((this.#isYoung && occupant.company.length > 0) || occupant.join.claimsHost)
      this.#standing.add(occupant);
    if (hadStay) this.#returning.add(occupant);
    this.setAside(occupant);
  }

  /** What the room's journal keeps of a seat's claim to a place. */
  claimOf(occupant: Occupant): { hasStanding: boolean; awaitsHost: boolean } {
    const awaitsHost = this.#lobby.get(occupant)?.awaitsHost ?? false;
    return { hasStanding: this.#standing.has(occupant), awaitsHost };
  }

  restoreClaim(occupant: Occupant, claim: ReturnType<Seating['claimOf']>): void {
    const wait = this.#lobby.get(occupant);
    if (wait) wait.awaitsHost = claim.awaitsHost;
    if (claim.hasStanding) this.#standing.add(occupant);
    else this.#standing.delete(occupant);
  }

  restoreStopgap(stopgap: Table, senior: Table): void {
    this.#stopgaps.set(stopgap, senior);
  }

  /** The newcomer that gives way to the host when the room is full. */
  get newestKnock(): Occupant | undefined {
    return [...this.#lobby.keys()].findLast((it) => !this.#standing.has(it));
  }

  setAside(occupant: Occupant): void {
    this.#noteStanding(occupant);
    occupant.table?.remove(occupant);
    occupant.isKeyed = false;
    this.#lobby.set(occupant, {
      since: this.#parts.environment.clock.now(),
      isTold: false,
      awaitsHost: false,
    });
  }

  /** Call before the seat's views are cleared. */
  depart(leaver: Occupant): void {
    const isHost = this.#vetting.claimants.has(leaver) && leaver.join.vets;
    for (const [waiter, wait] of isHost ? this.#lobby : []) {
      const named = this.#vetting.hostsOf([waiter, ...(leaver.table?.seats ?? [])]);
      wait.awaitsHost ||=
        named.includes(leaver) && !admits(this.#vetting.verdictOf(leaver, waiter));
    }
    this.#lobby.delete(leaver);
    leaver.table?.remove(leaver);
  }

  /** Gives these seats a table of their own. */
  part(seats: readonly Occupant[], inPlaceOf?: Table): void {
    const table = new Table(this.#parts);
    if (inPlaceOf) this.#stopgaps.set(table, this.seniorOf(inPlaceOf) ?? inPlaceOf);
    this.tables = [...this.tables, table];
    for (const occupant of seats) this.seat(occupant, table);
  }

  regroup(): void {
    this.#dropEmptyTables();
    for (const table of this.tables) {
      // A table that cannot let its newcomers in gives them back.
      for (const it of table.isResponsive ? [] : table.seats) {
        const hasFinished = this.#parts.post.latestSerialOf(it) === it.known?.serial;
        if (!it.isKeyed && !hasFinished && it.isResponsive) this.setAside(it);
      }
    }
    for (const [occupant, wait] of this.#lobby) this.#place(occupant, wait);
    if (this.tables.length > 1) this.#merging.proceed();
    this.#dropEmptyTables();
    this.#vetting.sendQuestions();
  }

  /** Only just after a restart can the relay have missed who was here first. */
  get #isYoung(): boolean {
    const { clock, limits } = this.#parts.environment;
    return clock.now() - this.#openedAt < limits.awayTimeoutMs + RETURN_MS;
  }

  #dropEmptyTables(): void {
    for (const table of this.tables) if (table.seats.length === 0) table.stop();
    this.tables = this.tables.filter(({ seats }) => seats.length > 0);
  }

  /** The table that a stopgap stands in for, while anyone still has a seat there. */
  seniorOf(table: Table | undefined): Table | undefined {
    const senior = table && this.#stopgaps.get(table);
    return senior && senior.seats.length > 0 ? senior : undefined;
  }

  /** A key that was made while the members were away gives no claim against them. */
  #noteStanding(occupant: Occupant): void {
    if (occupant.isKeyed && !this.seniorOf(occupant.table)) this.#standing.add(occupant);
  }

  seat(occupant: Occupant, table: Table): void {
    const former = occupant.table;
    const notices = former && !this.seniorOf(former) ? former.board.notices : [];
    this.#noteStanding(occupant);
    if (occupant.isOld || this.#standing.has(occupant)) this.#stopgaps.delete(table);
    former?.remove(occupant);
    this.#lobby.delete(occupant);
    for (const judge of this.#standing.has(occupant) ? [] : table.seats) {
      const view = judge.marked.size > 0 ? judge.views.get(occupant) : undefined;
      if (view?.verdict === 'asked' || view?.verdict === 'undecided') view.hasVeto = true;
    }
    table.add(occupant);
    table.board.post(notices, table.seats);
    // A keeper would not trust a seat key that was signed long ago, while the seat waited.
    const { keys } = this.#parts;
    if (occupant.seatKey && keys.isDue(occupant, roomAgeOf(table.seats)))
      occupant.seatKey.provenTo = new WeakSet();
  }

  #place(occupant: Occupant, wait: Wait): void {
    const { clock, limits } = this.#parts.environment;
    const waitedMs = clock.now() - wait.since;
    const isReady = occupant.isOld || (occupant.seatKey !== undefined && occupant.isResponsive);
    if (isReady && this.#tryToSeat(occupant, wait, waitedMs)) return;
    if (waitedMs >= (occupant.join.waitsForHost ? limits.hostWaitMs : limits.admitTimeoutMs)) {
      // One that is away may be a member that nobody has been asked about, so it may try again.
      const code = occupant.awaySince === undefined ? CLOSE.waitedTooLong : CLOSE.expired;
      this.#parts.evict(occupant, code, 'the members did not admit this seat in time');
    } else if (
      isReady &&
      !wait.isTold &&
      waitedMs >= TELL_WAITING_MS &&
      !occupant.join.claimsHost
    ) {
      wait.isTold = true;
      occupant.send({ type: 'waiting' });
    }
  }

  /** Returns whether the seat has stopped waiting, one way or the other. */
  #tryToSeat(occupant: Occupant, wait: Wait, waitedMs: number): boolean {
    const vetting = this.#vetting;
    const claimants = [...vetting.claimants].filter((it) => it !== occupant);
    const answers = claimants.map((claimant) => vetting.verdictOf(occupant, claimant));
    if (answers.includes('asked')) return false;
    if (this.closeIfHostRefuses(occupant)) return true;
    const target = this.#targetOf(occupant);
    target?.board.showTo(occupant);
    // In a waiting room, a guest learns from the host's notice that it is in, and then says so.
    if (occupant.join.waitsForHost && !admits(vetting.verdictOf(occupant, occupant))) return false;
    const seats = target?.seats ?? [];
    const mayBeHost = occupant.join.claimsHost;
    if (wait.awaitsHost && !mayBeHost && vetting.hostsOf([occupant, ...seats]).length === 0)
      return false;

    const obstacles = vetting.obstacles([occupant], seats);
    if (this.endRetired(obstacles)) return occupant.hasLeft;
    const hasStanding = this.#standing.has(occupant);
    const own = obstacles.filter(({ by, of }) => by === occupant || of === occupant);
    // A newcomer that has read a notice may refuse a seat which its table is about to put out.
    const isBeingSettled = ({ by, verdict }: Obstacle): boolean =>
      by === occupant && verdict !== 'denied' && waitedMs < GRACE_MS;
    const refusal = own.find((it) => isRefusal(it.verdict) && !isBeingSettled(it));
    if (obstacles.length === 0) {
      if (target?.isResponsive) this.seat(occupant, target);
      else this.part([occupant], target);
    } else if (refusal && this.seniorOf(target)) {
      // It may be a member that has reloaded, and those at a stopgap have no claim against it.
      this.part([occupant], target);
    } else if (refusal && isRefusal(refusal.verdict) && !hasStanding) {
      const code = refusal.of === occupant ? closeCodeFor(refusal.verdict) : CLOSE.refused;
      this.#parts.evict(occupant, code, 'a member refused this seat, or was refused by it');
    } else if (hasStanding && (refusal || waitedMs >= GRACE_MS)) {
      this.#seatApart(occupant, seats, own);
    } else {
      return false;
    }
    return true;
  }

  /** A seat may have ended just before a restart, unknown to its member. It then needs a new card. */
  endRetired(obstacles: readonly Obstacle[]): boolean {
    // An old member cannot say why it refuses a seat.
    const mayBeRetired = ({ by, of, verdict }: Obstacle): boolean =>
      by.isOld
        ? isRefusal(verdict) && (this.#isYoung || (by.isKeyed && !of.isKeyed))
        : verdict === 'retired';
    const retired = obstacles.filter((it) => this.#returning.has(it.of) && mayBeRetired(it));
    for (const { of } of retired)
      this.#parts.evict(of, CLOSE.expired, 'the others saw this seat end');
    return retired.length > 0;
  }

  /** It is the guest's own word that says who the host is, so nobody else can abuse this. */
  closeIfHostRefuses(guest: Occupant): boolean {
    for (const host of this.#vetting.claimants) {
      const verdict =
        host !== guest && namesHost(guest, host) ? this.#vetting.verdictOf(host, guest) : undefined;
      if (!isRefusal(verdict)) continue;
      this.#parts.evict(guest, closeCodeFor(verdict), 'the host refused this seat');
      return true;
    }
    return false;
  }

  hostTableOf(occupant: Occupant): Table | undefined {
    if (occupant.join.claimsHost) return undefined;
    return this.#vetting.hostsOf([occupant]).find(({ table }) => table)?.table;
  }

  #targetOf(occupant: Occupant): Table | undefined {
    const isCompany = ({ seats }: Table): boolean =>
      seats.some((it) => sharesCompany(it, occupant));
    const hostTable = this.hostTableOf(occupant);
    const home = occupant.company.length > 0 ? this.tables.find(isCompany) : undefined;
    return (
      [hostTable, home, this.main].find((table) => table?.isResponsive) ??
      hostTable ??
      home ??
      this.main
    );
  }

  /** Those who were with it before come along, unless the trouble is with one of them. */
  #seatApart(occupant: Occupant, seats: readonly Occupant[], obstacles: readonly Obstacle[]): void {
    const company = seats.filter((it) => sharesCompany(it, occupant));
    const isInTheWay = obstacles.some(({ by, of }) => company.includes(by) || company.includes(of));
    const comers =
      isInTheWay || company.length === seats.length ? [] : company.filter((it) => it.isResponsive);
    this.part([...comers, occupant]);
  }
}
