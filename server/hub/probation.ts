// A seat that leaves a stopgap may bring rules that were made without the members, and a lock of its
// own may still be on its way. So it must admit its new table once more after it has had an epoch
// there. Until then it posts nothing, and gives way to anyone whom it refuses and who was there first.
import { admits } from '../../src/wire/frames.js';
import type { Occupant } from './occupant.js';
import type { Vetting } from './vetting.js';

interface Term {
  readonly notices: readonly Uint8Array[];
  seniors: readonly Occupant[];
  isAsked: boolean;
}

export class Probation {
  readonly #vetting: Vetting;
  readonly #terms = new Map<Occupant, Term>();

  constructor(vetting: Vetting) {
    this.#vetting = vetting;
  }

  holds(occupant: Occupant): boolean {
    return this.#terms.has(occupant);
  }

  isJunior(occupant: Occupant, to: Occupant): boolean {
    return this.#terms.get(occupant)?.seniors.includes(to) === true;
  }

  /** `notices` go on the board of the table at which it passes. */
  begin(occupant: Occupant, notices: readonly Uint8Array[]): void {
    const brought = this.#terms.get(occupant)?.notices ?? [];
    this.#terms.set(occupant, {
      notices: notices.length > 0 ? notices : brought,
      seniors: [],
      isAsked: false,
    });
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
      if (!term.isAsked) for (const it of seniors) this.#vetting.ask(occupant, it);
      term.isAsked = true;
      if (!seniors.every((it) => admits(this.#vetting.verdictOf(occupant, it)))) continue;
      this.#terms.delete(occupant);
      table.board.post(term.notices, table.seats);
    }
  }
}
