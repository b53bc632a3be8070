// Who keeps a table's key, and who stands by. None of these choices carries any trust.
import { entryOf, keepNewest } from '../../src/base/collections.js';
import type { KeyDesk } from './key-desk.js';
import type { Occupant } from './occupant.js';

const OFFICERS = 3;
/** A member whose keys expire sooner than this makes a poor keeper. */
const LONG_AGE_MS = 60_000;
/** Opening more pair keys than this takes longer than giving a late keeper another round. */
const MAX_UNOPENED = 256;
/** The least unfitness of a seat that cannot make an epoch now. */
const UNABLE = 4;

/** Lower is better. */
function unfitness(occupant: Occupant): number {
  return (
    (occupant.isKeyed ? 0 : 16) +
    (occupant.isResponsive ? 0 : 8) +
    (occupant.hasQualmsAtTable ? UNABLE : 0) +
    (occupant.pulse.isQuick ? 0 : 2) +
    (occupant.join.maxAgeMs >= LONG_AGE_MS ? 0 : 1)
  );
}

/** Among equals: whoever was late longest ago, and then whoever comes first. */
function fittestOf(candidates: readonly Occupant[]): Occupant[] {
  const ranks = new Map<Occupant, number>();
  let flawless = 0;
  for (const occupant of candidates) {
    if (ranks.has(occupant)) continue;
    const rank = unfitness(occupant);
    ranks.set(occupant, rank);
    if (rank === 0 && occupant.pulse.lateUntil === 0 && ++flawless === OFFICERS) break;
  }
  return [...ranks]
    .sort(([a, rankA], [b, rankB]) => rankA - rankB || a.pulse.lateUntil - b.pulse.lateUntil)
    .slice(0, OFFICERS)
    .map(([occupant]) => occupant);
}

export class Officers {
  /** The keeper, and then its deputies. */
  sitting: readonly Occupant[] = [];
  readonly #keys: KeyDesk;
  /** For those in office and the last few who were, the seats whose keys they have yet to be offered. */
  readonly #backlogs = new Map<Occupant, Set<Occupant>>();

  constructor(keys: KeyDesk) {
    this.#keys = keys;
  }

  noteSeatKey(owner: Occupant): void {
    for (const backlog of this.#backlogs.values()) backlog.add(owner);
  }

  forget(leaver: Occupant): void {
    this.dismiss((it) => it === leaver);
    this.#backlogs.delete(leaver);
    for (const backlog of this.#backlogs.values()) backlog.delete(leaver);
  }

  dismiss(isOut: (officer: Occupant) => boolean): void {
    this.sitting = this.sitting.filter((it) => !isOut(it));
  }

  /** Whether it has pair keys for so many of the seats that it could hand a key over at once. */
  isReady(occupant: Occupant, seats: readonly Occupant[]): boolean {
    const unoffered = this.#backlogs.get(occupant)?.size ?? seats.length;
    return unoffered + this.#keys.offersOut(occupant) <= MAX_UNOPENED;
  }

  /**
   * With `prefersReady`, one that was late but has answered since keeps until a better one is ready.
   * In a large room that is short of CPU time, each fresh keeper would only be later than the last.
   */
  choose(seats: readonly Occupant[], prefersReady: boolean): void {
    const { sitting } = this;
    const isFit = sitting.length === OFFICERS && sitting.every((it) => unfitness(it) === 0);
    let chosen = isFit ? sitting : fittestOf([...sitting, ...seats]);
    if (prefersReady && chosen[0] && !this.isReady(chosen[0], seats)) {
      const ready = [...this.#backlogs.keys()].filter(
        (it) =>
          this.isReady(it, seats) &&
          unfitness(it) < UNABLE &&
          (it.pulse.isQuick || !it.pulse.awaitsPong),
      );
      chosen = [...new Set([...fittestOf(ready).slice(0, 1), ...chosen])].slice(0, OFFICERS);
    }
    this.sitting = chosen;
    for (const officer of chosen) {
      const backlog = entryOf(this.#backlogs, officer, () => new Set(seats));
      this.#backlogs.delete(officer);
      this.#backlogs.set(officer, backlog);
    }
    keepNewest(this.#backlogs, 2 * OFFICERS);
  }

  /** Keeps an officer busy opening pair keys. */
  offerTo(officer: Occupant): void {
    const backlog = this.sitting.includes(officer) && this.#backlogs.get(officer);
    if (backlog) this.#keys.offerSome(officer, backlog);
  }

  /** Offers the keeper every key of a roster that it lacks. Returns how many it has yet to open. */
  offerAll(keeper: Occupant, isInRoster: (occupant: Occupant) => boolean): number {
    const backlog = this.#backlogs.get(keeper) ?? new Set();
    for (const owner of backlog)
      if (isInRoster(owner) && backlog.delete(owner)) this.#keys.offer(keeper, owner);
    return this.#keys.offersOut(keeper);
  }
}
