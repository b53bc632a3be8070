// Who is in the ring. None of these choices carries any trust.
import type { Occupant } from './occupant.js';

export const MAX_RING_SIZE = 32;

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
