// Who sits with whom, who waits, and what claim each seat has to a place. Where the relay cannot
// tell who is right, each side gets a table of its own.
import { admits } from '../../src/wire/frames.js';
import { roomAgeOf } from './key-desk.js';
import type { Occupant } from './occupant.js';
import type { Probation } from './probation.js';
import { Table, type TableParts } from './table.js';
import type { Vetting } from './vetting.js';

/** More than a member's longest backoff. */
const RETURN_MS = 30_000;

export interface Wait {
  readonly since: number;
  isTold: boolean;
  /** The host was deciding on it when the host's seat ended. */
  awaitsHost: boolean;
  /** How long it had waited when the rules first made it refuse a seat, while they still do. */
  refusesFromMs: number;
}

export class Seating {
  tables: readonly Table[] = [];
  readonly #parts: TableParts;
  readonly #vetting: Vetting;
  readonly #probation: Probation;
  readonly #lobby = new Map<Occupant, Wait>();
  /** Seats that are never closed just for having come later. */
  readonly #standing = new WeakSet<Occupant>();
  readonly #returning = new WeakSet<Occupant>();
  /** Tables that were made only because nobody answered at another, and that other. */
  readonly #stopgaps = new WeakMap<Table, Table>();
  readonly #openedAt: number;

  constructor(parts: TableParts, vetting: Vetting, probation: Probation) {
    this.#parts = parts;
    this.#vetting = vetting;
    this.#probation = probation;
    this.#openedAt = parts.environment.clock.now();
  }

  get lobby(): ReadonlyMap<Occupant, Wait> {
    return this.#lobby;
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
    if ((this.isYoung && occupant.company.length > 0) || occupant.join.claimsHost)
      this.#standing.add(occupant);
    if (hadStay) this.#returning.add(occupant);
    this.setAside(occupant);
  }

  hasStanding(occupant: Occupant): boolean {
    return this.#standing.has(occupant);
  }

  isReturning(occupant: Occupant): boolean {
    return this.#returning.has(occupant);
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
    this.#noteMove(occupant);
    occupant.table?.remove(occupant);
    occupant.isKeyed = false;
    this.#lobby.set(occupant, {
      since: this.#parts.environment.clock.now(),
      isTold: false,
      awaitsHost: false,
      refusesFromMs: Infinity,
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

  /** Gives these seats a table of their own. One that is parted from a stopgap is a stopgap too. */
  part(seats: readonly Occupant[], inPlaceOf = this.seniorOf(seats[0]?.table)): void {
    const table = new Table(this.#parts);
    if (inPlaceOf) this.#stopgaps.set(table, this.seniorOf(inPlaceOf) ?? inPlaceOf);
    this.tables = [...this.tables, table];
    for (const occupant of seats) this.seat(occupant, table);
  }

  /** Only just after a restart can the relay have missed who was here first. */
  get isYoung(): boolean {
    const { clock, limits } = this.#parts.environment;
    return clock.now() - this.#openedAt < limits.awayTimeoutMs + RETURN_MS;
  }

  dropEmptyTables(): void {
    for (const table of this.tables) if (table.seats.length === 0) table.stop();
    this.tables = this.tables.filter(({ seats }) => seats.length > 0);
  }

  /** The table that a stopgap stands in for, while anyone still has a seat there. */
  seniorOf(table: Table | undefined): Table | undefined {
    const senior = table && this.#stopgaps.get(table);
    return senior && senior.seats.length > 0 ? senior : undefined;
  }

  /** A key that was made while the members were away gives no claim against them. */
  #noteMove(occupant: Occupant): void {
    const { table, isKeyed } = occupant;
    if (table && this.seniorOf(table)) {
      this.#probation.begin(occupant);
      table.board.hideFrom(occupant);
    } else if (isKeyed && !this.#probation.holds(occupant)) {
      this.#standing.add(occupant);
    }
  }

  seat(occupant: Occupant, table: Table): void {
    const former = occupant.table;
    const notices = former && !this.seniorOf(former) ? former.board.notices : [];
    this.#noteMove(occupant);
    if (occupant.isOld || this.#standing.has(occupant)) this.#stopgaps.delete(table);
    former?.remove(occupant);
    this.#lobby.delete(occupant);
    for (const judge of this.#standing.has(occupant) ? [] : table.seats) {
      const view = judge.marked.size > 0 ? judge.views.get(occupant) : undefined;
      if (view?.verdict === 'asked' || view?.verdict === 'undecided') view.hasVeto = true;
    }
    this.#probation.noteSeated(occupant, table.seats);
    table.add(occupant);
    table.board.post(notices, table.seats);
    // A keeper would not trust a seat key that was signed long ago, while the seat waited.
    const { keys } = this.#parts;
    if (occupant.seatKey && keys.isDue(occupant, roomAgeOf(table.seats)))
      occupant.seatKey.provenTo = new WeakSet();
  }
}
