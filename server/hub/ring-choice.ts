// Who keeps, and who is in the ring. None of these choices carries any trust.
import type { Occupant } from './occupant.js';

export const MAX_RING_SIZE = 32;
const OFFICERS = 3;
/** A member whose keys expire sooner than this makes a poor keeper. */
const LONG_AGE_MS = 60_000;

/** Lower is better. */
function unfitness(occupant: Occupant): number {
  return (
    (occupant.isKeyed ? 0 : 16) +
    (occupant.isResponsive ? 0 : 8) +
    (occupant.hasQualmsAtTable ? 4 : 0) +
    (occupant.pulse.isQuick ? 0 : 2) +
    (occupant.join.maxAgeMs >= LONG_AGE_MS ? 0 : 1)
  );
}

/** The keeper and then its deputies. Among equals: whoever was late longest ago, is in office, or sat first. */
export function chooseOfficers(
  seats: readonly Occupant[],
  before: readonly Occupant[],
): Occupant[] {
  const sitting = before.filter((occupant) => seats.includes(occupant));
  if (sitting.length === OFFICERS && sitting.every((it) => unfitness(it) === 0)) return sitting;
  return [...new Set([...sitting, ...seats])]
    .map((occupant) => ({ occupant, rank: unfitness(occupant) }))
    .sort((a, b) => a.rank - b.rank || a.occupant.pulse.lateUntil - b.occupant.pulse.lateUntil)
    .slice(0, OFFICERS)
    .map(({ occupant }) => occupant);
}

/** The keeper, then those who asked for the epoch, then those who contributed longest ago. */
export function chooseRing(seats: readonly Occupant[], keeper: Occupant): Occupant[] {
  if (!keeper.isPrompt) return [keeper];
  const turn = ({ wish, contributedIn }: Occupant): number => (wish ? -1 : contributedIn);
  const others = seats.filter((occupant) => occupant !== keeper && occupant.isPrompt);
  return [keeper, ...others.sort((a, b) => turn(a) - turn(b)).slice(0, MAX_RING_SIZE - 1)];
}

export function withoutNewcomers(
  seats: readonly Occupant[],
  hasEpoch: (occupant: Occupant) => boolean,
): Occupant[] {
  const keyed = seats.filter((occupant) => occupant.isKeyed);
  if (keyed.length > 0) return keyed;
  // Those who have shared an epoch would refuse one of their number who came back from outside.
  const finished = seats.filter(hasEpoch);
  return finished.length > 0 ? finished : seats.toSorted((a, b) => a.seat - b.seat).slice(0, 1);
}

/** Reversing swaps every member's two neighbours, which a shuffle of three might not. */
export function reordered(seats: readonly Occupant[], lots: Uint8Array | undefined): Occupant[] {
  if (!lots) return seats.toReversed();
  const view = new DataView(lots.buffer, lots.byteOffset);
  const drawn = seats.map((occupant, i) => ({ occupant, lot: view.getUint32(4 * i) }));
  return drawn.sort((a, b) => a.lot - b.lot).map(({ occupant }) => occupant);
}
