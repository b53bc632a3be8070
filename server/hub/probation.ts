// A seat that leaves a stopgap may bring rules that were made without the members, and a lock of its
// own may still be on its way. So it must admit its new table once more after it has had an epoch
// there. Until then it posts nothing, and gives way to anyone whom it refuses and who was there first.
import { admits } from '../../src/wire/frames.js';
import type { Occupant } from './occupant.js';
import type { PostOffice } from './post-office.js';
import type { Vetting } from './vetting.js';

interface Term {
  seniors: readonly Occupant[];
  isAsked: boolean;
}

export class Probation {
  readonly #vetting: Vetting;
  readonly #post: PostOffice;
  readonly #terms = new Map<Occupant, Term>();

  constructor(vetting: Vetting, post: PostOffice) {
    this.#vetting = vetting;
    this.#post = post;
  }

  get seats(): Occupant[] {
    return [...this.#terms.keys()].filter(({ hasLeft }) => !hasLeft);
  }

  holds(occupant: Occupant): boolean {
    return this.#terms.has(occupant);
  }

  isJunior(occupant: Occupant, to: Occupant): boolean {
    return this.#terms.get(occupant)?.seniors.includes(to) === true;
  }

  begin(occupant: Occupant): void {
    this.#terms.set(occupant, { seniors: [], isAsked: false });
  }

  /** A journal does not say who was there first, so all who are not on probation count. */
  restore(seats: readonly Occupant[]): void {
    for (const it of seats) this.begin(it);
    for (const it of seats) this.noteSeated(it, it.table?.seats ?? []);
  }

  /** `others` are those at the table that it comes to. */
  noteSeated(occupant: Occupant, others: readonly Occupant[]): void {
    const term = this.#terms.get(occupant);
    if (!term) return;
    term.seniors = others.filter((it) => !this.holds(it));
    term.isAsked = false;
  }

  proceed(): void {
    for (const [occupant, term] of this.#terms) {
      const { table, isKeyed, hasLeft } = occupant;
      if (hasLeft) this.#terms.delete(occupant);
      if (!table || !isKeyed) continue;
      const seniors = term.seniors.filter((it) => it.table === table);
      if (!term.isAsked && !this.#hasMet(occupant, seniors)) continue;
      if (!term.isAsked) for (const it of seniors) this.#vetting.ask(occupant, it);
      term.isAsked = true;
      if (!seniors.every((it) => admits(this.#vetting.verdictOf(occupant, it)))) continue;
      this.#terms.delete(occupant);
      // Its answers vouch only for the rules that it holds now, so it posts those itself.
      table.board.showAfreshTo(occupant);
    }
  }

  /** After a move between relays, a seat may count as keyed before it has had an epoch. */
  #hasMet(occupant: Occupant, seniors: readonly Occupant[]): boolean {
    const { known } = occupant;
    if (known?.serial !== this.#post.latestSerialOf(occupant)) return false;
    return seniors.every((it) => !it.isKeyed || known.holds(it));
  }
}
