// Who gives way when one seat at a table does not admit another. The relay cannot check any claim,
// so it goes by who came first and by numbers, and parts the two sides when those do not decide.
import { entryOf } from '../../src/base/collections.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { Verdict } from '../../src/wire/frames.js';
import { STRIKES_ALONE } from './blame.js';
import type { Occupant } from './occupant.js';
import type { Probation } from './probation.js';
import type { Round } from './round.js';
import type { Seating } from './seating.js';
import type { Table, TableParts } from './table.js';
import { closeCodeFor, isRefusal, namesHost } from './vetting.js';

/** How long members have to add their votes. Those who have answered nothing by then do not count. */
const VOTING_MS = 1000;
const NEWCOMER_OBJECTIONS = 32;

interface Vote {
  readonly by: Occupant;
  readonly verdict: Verdict;
}

export class Disputes {
  readonly #parts: TableParts;
  readonly #seating: Seating;
  readonly #probation: Probation;
  /** When the first vote against each seat came. */
  readonly #openedAt = new Map<Occupant, number>();

  constructor(parts: TableParts, seating: Seating, probation: Probation) {
    this.#parts = parts;
    this.#seating = seating;
    this.#probation = probation;
  }

  settle(table: Table): void {
    if (table.isGathering) return;
    const now = this.#parts.environment.clock.now();
    const votes = this.#countVotes(table);
    for (const target of this.#openedAt.keys())
      if (target.hasLeft || (target.table === table && !votes.has(target)))
        this.#openedAt.delete(target);
    for (const [target, all] of [...votes].sort(([a], [b]) => b.seat - a.seat)) {
      const against = all.filter(({ by }) => by.table === table);
      if (target.table !== table || against.length === 0) continue;
      const openedAt = this.#openedAt.get(target) ?? this.#open(table, target, now);
      // Old members vote only within an attempt, so a strict table decides at the end of one.
      const isOver = !table.isStrict && now - openedAt >= VOTING_MS;
      const isVoter = (it: Occupant): boolean =>
        it !== target &&
        it.isKeyed &&
        it.countsAsPresentAt(now) &&
        !(isOver && it.pulse.awaitsPong && !it.qualms.has(target));
      const hasMajority =
        2 * against.filter(({ by }) => isVoter(by)).length > table.seats.filter(isVoter).length;
      if (hasMajority) this.#expel(target, against);
      else if (isOver) this.#seating.part(against.map(({ by }) => by));
    }
  }

  /** An objection that moves nobody would stall a strict table for ever. */
  noteObjections(table: Table, { answers }: Round): void {
    const before = table.seats.length;
    this.settle(table);
    if (table.seats.length < before) return;
    // A policy may have answered since it objected to a newcomer, and that is no fault.
    const newcomers = new Set(table.seats.flatMap(({ seat, isKeyed }) => (isKeyed ? [] : seat)));
    const stubborn = [...answers].flatMap(([it, answer]) => {
      if (answer.type !== 'object' || it.table !== table) return [];
      if (it.isKeyed && answer.verdicts.some(({ seat }) => newcomers.has(seat))) return [];
      return ++it.strikes >= (it.isKeyed ? STRIKES_ALONE : NEWCOMER_OBJECTIONS) ? it : [];
    });
    for (const it of stubborn) {
      it.strikes = 0;
      if (it.isOld || !it.hasQualmsAtTable) {
        this.#parts.evict(it, CLOSE.refused, 'this seat refuses a member whom the others accept');
      }
    }
    const parted = stubborn.filter(({ hasLeft }) => !hasLeft);
    if (parted.length > 0) this.#seating.part(parted);
  }

  /** Settles at once whatever needs no vote, and returns the refusals that do. */
  #countVotes(table: Table): Map<Occupant, Vote[]> {
    const votes = new Map<Occupant, Vote[]>();
    for (const by of table.seats) {
      if (by.qualms.size === 0) continue;
      for (const target of by.qualms) {
        if (by.table !== table || target.table !== table) continue;
        const { verdict, hasVeto = false } = by.viewOf(target);
        if (!by.isKeyed || !target.isKeyed) {
          const isNewer = by.isKeyed === target.isKeyed ? by.seat > target.seat : !by.isKeyed;
          this.#seating.setAside(isNewer ? by : target);
        } else if (isRefusal(verdict) && this.#probation.isJunior(by, target)) {
          this.#seating.setAside(by);
        } else if (
          isRefusal(verdict) &&
          ((hasVeto && !target.join.claimsHost) || namesHost(target, by))
        ) {
          this.#parts.evict(
            target,
            closeCodeFor(verdict),
            'a member with the right to refuse this seat did so',
          );
        } else if (isRefusal(verdict)) {
          entryOf(votes, target, () => []).push({ by, verdict });
        }
      }
    }
    return votes;
  }

  #open(table: Table, target: Occupant, now: number): number {
    this.#openedAt.set(target, now);
    if (table.isStrict) table.retry();
    else for (const occupant of table.seats) occupant.ping();
    return now;
  }

  #expel(target: Occupant, against: readonly Vote[]): void {
    const verdict = against[0]?.verdict ?? 'denied';
    // Numbers alone never close the host's seat.
    if (target.join.claimsHost && verdict !== 'retired') this.#seating.part([target]);
    else
      this.#parts.evict(
        target,
        verdict === 'denied' ? CLOSE.removed : closeCodeFor(verdict),
        'most members refuse this seat',
      );
  }
}
