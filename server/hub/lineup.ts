import type { Occupant } from './occupant.js';

/** One attempt: a roster, and the ring within it. */
export class Lineup {
  readonly attemptId: Uint8Array;
  readonly serial: number;
  readonly roster: readonly Occupant[];
  /** Its first member is the keeper, unless it is the whole roster. */
  readonly ring: readonly Occupant[];
  /** Whether the attempt can end only with everyone's answer, as in wire version 1. */
  readonly isStrict: boolean;
  hasAnnouncedDeparture = false;
  #members: Set<Occupant> | undefined;

  constructor(
    attemptId: Uint8Array,
    serial: number,
    parts: Pick<Lineup, 'roster' | 'ring' | 'isStrict'>,
  ) {
    this.attemptId = attemptId;
    this.serial = serial;
    this.roster = parts.roster;
    this.ring = parts.ring.length === parts.roster.length ? parts.roster : parts.ring;
    this.isStrict = parts.isStrict;
  }

  get keeper(): Occupant | undefined {
    return this.ring === this.roster ? undefined : this.ring[0];
  }

  holds(occupant: Occupant): boolean {
    return (this.#members ??= new Set(this.roster)).has(occupant);
  }
}

/** Those whose word counts: the keyed, or everyone in a ring that has none. */
export function keyedOrAll(ring: readonly Occupant[]): readonly Occupant[] {
  const keyed = ring.filter((occupant) => occupant.isKeyed);
  return keyed.length > 0 ? keyed : ring;
}

export function neighboursAt(ring: readonly Occupant[], position: number): Occupant[] {
  const around = new Set([ring.at(position - 1), ring[(position + 1) % ring.length]]);
  return [...around].filter((occupant) => occupant !== undefined);
}
