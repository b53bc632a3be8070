// Asks seats about each other, and says what keeps two groups of them from sharing a roster.
// Secrecy never rests on this: a member that refuses a seat sends nothing under a key that it holds.
import type { Clock } from '../../src/base/clock.js';
import { entryOf } from '../../src/base/collections.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import { admits, type Verdict } from '../../src/wire/frames.js';
import type { KeyDesk } from './key-desk.js';
import type { Occupant } from './occupant.js';

/** A member that answers nothing for this long is no longer waited for, unless it is the host. */
const SILENT_MS = 1200;

/** How long a seat that has somewhere else to go waits for a table's answers. */
export const GRACE_MS = 1500;

export interface Obstacle {
  readonly by: Occupant;
  readonly of: Occupant;
  readonly verdict: Verdict | 'asked';
}

export function isRefusal(verdict: Verdict | 'asked' | undefined): verdict is Verdict {
  return (
    verdict !== undefined && verdict !== 'asked' && verdict !== 'undecided' && !admits(verdict)
  );
}

const CLOSE_CODES: Partial<Record<Verdict, CloseCode>> = {
  removed: CLOSE.removed,
  locked: CLOSE.locked,
  banned: CLOSE.banned,
  retired: CLOSE.expired,
};

export function closeCodeFor(verdict: Verdict): CloseCode {
  return CLOSE_CODES[verdict] ?? CLOSE.refused;
}

/** Whether `member` has seen proof that `seat` holds the identity that the invite names as host. */
export function namesHost(member: Occupant, seat: Occupant): boolean {
  return member.views.get(seat)?.verdict === 'host';
}

function hasRules({ table }: Occupant): boolean {
  return (table?.board.notices.length ?? 0) > 0;
}

/** One that would bring another table's rules along is asked too, or they could put the others out. */
function wantsSay(judge: Occupant, other: Occupant): boolean {
  return judge.join.vets || (other.table !== undefined && hasRules(judge));
}

export class Vetting {
  /** The seats that say they are the host's. */
  readonly claimants = new Set<Occupant>();
  readonly #keys: KeyDesk;
  readonly #clock: Clock;
  readonly #questions = new Map<Occupant, Occupant[]>();

  constructor(keys: KeyDesk, clock: Clock) {
    this.#clock = clock;
    this.#keys = keys;
  }

  /** What `judge` says of `other`. It is asked if it wants to be, or if `other` claims to be host. */
  verdictOf(judge: Occupant, other: Occupant): Verdict | 'asked' {
    const known = judge.views.get(other)?.verdict;
    if (known) return known;
    if (judge.isOld || !(wantsSay(judge, other) || this.claimants.has(other))) return 'admitted';
    this.ask(judge, other);
    return 'asked';
  }

  /** Forgets what `judge` has said of `other`, until it answers. */
  ask(judge: Occupant, other: Occupant): void {
    judge.judge(other, 'asked');
    entryOf(this.#questions, judge, () => []).push(other);
  }

  /** Asks again what may have been answered on a connection that was lost. */
  resume(judge: Occupant): void {
    for (const [other, { verdict }] of judge.views) {
      if (verdict === 'asked' || judge.qualms.has(other))
        entryOf(this.#questions, judge, () => []).push(other);
    }
  }

  sendQuestions(): void {
    for (const [judge, others] of this.#questions) {
      const present = others.filter(({ hasLeft }) => !hasLeft);
      for (const other of present)
        if (this.claimants.has(other)) this.#keys.show(judge, other, 'hostProof');
      judge.send({ type: 'ask', cards: present.map(({ card }) => card) });
      judge.ping();
    }
    this.#questions.clear();
  }

  /** The seats that any of these name as the host's: those that are present, or else those away. */
  hostsOf(seats: readonly Occupant[]): Occupant[] {
    const hosts = [...this.claimants].filter((host) =>
      seats.some((it) => it !== host && namesHost(it, host)),
    );
    const present = hosts.filter((host) => host.isResponsive);
    return present.length > 0 ? present : hosts;
  }

  /** Everything that stands between two groups. A host that either names has a say on both. */
  obstacles(some: readonly Occupant[], others: readonly Occupant[]): Obstacle[] {
    const all = [...some, ...others];
    const hosts = this.hostsOf(all);
    const found: Obstacle[] = [];
    const isHeard = (it: Occupant): boolean =>
      it.countsAsPresentAt(this.#clock.now()) && !it.pulse.hasBeenSilentFor(SILENT_MS);
    const weigh = (by: Occupant, subjects: readonly Occupant[], isHost = false): void => {
      if (!by.join.vets && !hasRules(by) && by.qualms.size === 0 && this.claimants.size === 0)
        return;
      for (const of of subjects) {
        if (of === by || (of.table && of.table === by.table)) continue;
        const verdict = this.verdictOf(by, of);
        if (admits(verdict)) continue;
        if (isHost || isRefusal(verdict) || isHeard(by)) found.push({ by, of, verdict });
      }
    };
    for (const it of some) weigh(it, others);
    for (const it of others) weigh(it, some);
    for (const host of hosts) if (host.join.vets) weigh(host, all, true);
    return found;
  }
}
