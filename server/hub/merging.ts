// Brings tables together again, as soon as nothing stands between them.
import { entryOf } from '../../src/base/collections.js';
import type { Occupant } from './occupant.js';
import type { Reception } from './reception.js';
import type { Seating } from './seating.js';
import type { Table, TableParts } from './table.js';
import { GRACE_MS, isRefusal, type Obstacle, type Vetting } from './vetting.js';

/** Only so many of the weightiest tables take others in, which bounds the questions that are asked. */
const TARGETS = 3;

export class Merging {
  readonly #parts: TableParts;
  readonly #seating: Seating;
  readonly #reception: Reception;
  readonly #vetting: Vetting;
  /** When each stopgap's seats were first put to the members who came back. */
  readonly #askedAt = new WeakMap<Table, number>();

  constructor(parts: TableParts, seating: Seating, reception: Reception, vetting: Vetting) {
    this.#parts = parts;
    this.#seating = seating;
    this.#reception = reception;
    this.#vetting = vetting;
  }

  proceed(): void {
    const seating = this.#seating;
    if (seating.tables.length < 2) return;
    const ranked = seating.ranked.filter((it) => it.isResponsive);
    for (const table of seating.tables) {
      const senior = seating.seniorOf(table);
      if (senior?.isResponsive) {
        this.#dissolve(table, senior);
        continue;
      }
      this.#askedAt.delete(table);
      // Any newcomer that is left there shares an epoch with those who are away.
      if (!table.isResponsive) continue;
      const rank = ranked.includes(table) ? ranked.indexOf(table) : TARGETS;
      for (const target of ranked.slice(0, Math.min(rank, TARGETS))) this.#merge(table, target);
    }
    for (const guest of seating.tables.flatMap(({ seats }) => seats)) this.#joinHost(guest);
  }

  #merge(table: Table, target: Table): void {
    const present = table.seats.filter((it) => it.isResponsive);
    if (present.length === 0 || target.seats.length === 0) return;
    // Each side may know of a removal or an unlock that would end the dispute.
    for (const it of target.seats) table.board.showTo(it);
    if (this.#obstacles(present, target).length > 0) return;
    for (const it of present) this.#seating.seat(it, target);
  }

  /** Those who were away are back, and judge each seat of the stopgap as the newcomer that it is. */
  #dissolve(stopgap: Table, senior: Table): void {
    const now = this.#parts.environment.clock.now();
    const present = stopgap.seats.filter((it) => it.isResponsive);
    if (present.length === 0) return;
    const obstacles = this.#obstacles(present, senior);
    // They move together if they can, so that they do not see each other go.
    const mayWait = now - entryOf(this.#askedAt, stopgap, () => now) < GRACE_MS;
    if (mayWait && obstacles.some(({ verdict }) => !isRefusal(verdict))) return;
    this.#askedAt.delete(stopgap);
    for (const occupant of present.filter(({ hasLeft }) => !hasLeft)) {
      const isHindered = obstacles.some(({ by, of }) => by === occupant || of === occupant);
      if (isHindered) this.#seating.setAside(occupant);
      else this.#seating.seat(occupant, senior);
    }
  }

  #joinHost(guest: Occupant): void {
    if (this.#reception.closeIfHostRefuses(guest) || !guest.isResponsive) return;
    const table = this.#reception.hostTableOf(guest);
    const isWithHost = this.#vetting.hostsOf([guest]).some((host) => host.table === guest.table);
    if (!table?.isResponsive || isWithHost) return;
    table.board.showTo(guest);
    if (this.#vetting.obstacles([guest], table.seats).length === 0)
      this.#seating.seat(guest, table);
  }

  #obstacles(movers: readonly Occupant[], target: Table): Obstacle[] {
    for (const it of movers) target.board.showTo(it);
    const obstacles = this.#vetting.obstacles(movers, target.seats);
    this.#reception.endRetired(obstacles);
    return obstacles;
  }
}
