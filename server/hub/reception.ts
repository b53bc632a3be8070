// Finds each seat that waits a table, once nothing stands between them, or turns it away.
import { CLOSE } from '../../src/wire/close-codes.js';
import { admits } from '../../src/wire/frames.js';
import type { Occupant } from './occupant.js';
import type { Seating, Wait } from './seating.js';
import type { Table, TableParts } from './table.js';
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

function sharesCompany(a: Occupant, b: Occupant): boolean {
  return a.company.some((token) => b.company.includes(token));
}

export class Reception {
  readonly #parts: TableParts;
  readonly #seating: Seating;
  readonly #vetting: Vetting;

  constructor(parts: TableParts, seating: Seating, vetting: Vetting) {
    this.#parts = parts;
    this.#seating = seating;
    this.#vetting = vetting;
  }

  proceed(): void {
    const seating = this.#seating;
    for (const table of seating.tables) {
      // A table that cannot let its newcomers in gives them back.
      for (const it of table.isResponsive ? [] : table.seats) {
        const hasFinished = this.#parts.post.latestSerialOf(it) === it.known?.serial;
        // One that has just resumed may yet say that it has finished.
        const isHeard = it.isResponsive && !it.pulse.awaitsPong;
        if (!it.isKeyed && !hasFinished && isHeard) seating.setAside(it);
      }
    }
    for (const [occupant, wait] of seating.lobby) this.#place(occupant, wait);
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
    const hasStanding = this.#seating.hasStanding(occupant);
    const own = obstacles.filter(({ by, of }) => by === occupant || of === occupant);
    // A newcomer that has read a notice may refuse a seat which its table is about to put out.
    const isByRules = ({ by, verdict }: Obstacle): boolean =>
      by === occupant && isRefusal(verdict) && verdict !== 'denied';
    const refusesFromMs = own.some(isByRules) ? Math.min(wait.refusesFromMs, waitedMs) : Infinity;
    wait.refusesFromMs = refusesFromMs;
    const isBeingSettled = (it: Obstacle): boolean =>
      isByRules(it) && waitedMs - refusesFromMs < GRACE_MS;
    const refusal = own.find((it) => isRefusal(it.verdict) && !isBeingSettled(it));
    if (obstacles.length === 0) {
      if (target?.isResponsive) this.#seating.seat(occupant, target);
      else this.#seating.part([occupant], target);
    } else if (refusal && this.#seating.seniorOf(target)) {
      // It may be a member that has reloaded, and those at a stopgap have no claim against it.
      this.#seating.part([occupant], target);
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
        ? isRefusal(verdict) && (this.#seating.isYoung || (by.isKeyed && !of.isKeyed))
        : verdict === 'retired';
    const retired = obstacles.filter((it) => this.#seating.isReturning(it.of) && mayBeRetired(it));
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
    const home = occupant.company.length > 0 ? this.#seating.tables.find(isCompany) : undefined;
    return (
      [hostTable, home, this.#seating.main].find((table) => table?.isResponsive) ??
      hostTable ??
      home ??
      this.#seating.main
    );
  }

  /** Those who were with it before come along, unless the trouble is with one of them. */
  #seatApart(occupant: Occupant, seats: readonly Occupant[], obstacles: readonly Obstacle[]): void {
    const company = seats.filter((it) => sharesCompany(it, occupant));
    const isInTheWay = obstacles.some(({ by, of }) => company.includes(by) || company.includes(of));
    const comers =
      isInTheWay || company.length === seats.length ? [] : company.filter((it) => it.isResponsive);
    this.#seating.part([...comers, occupant]);
  }
}
