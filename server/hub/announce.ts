// What the relay tells a roster: that an attempt begins, that it was handed a key, or who has left.
import { NO_BYTES } from '../../src/base/bytes.js';
import { encode } from '../../src/base/codec.js';
import { entryOf } from '../../src/base/collections.js';
import { type FromMember, type FromRelay, handOverLayout } from '../../src/wire/frames.js';
import { SLICE_BYTES } from '../../src/wire/limits.js';
import { type Lineup, neighboursAt } from './lineup.js';
import { type Occupant, Parcel } from './occupant.js';

interface Change {
  readonly frame: FromRelay<'attempt'>;
  /** Those that it removes, but who have not departed. */
  readonly elsewhere: readonly Occupant[];
  /** Says which of those that it adds are away. */
  readonly absences: Parcel | undefined;
}

/** One frame for all of these whose table is told that they are away, or that they are not. */
export function presenceOf(occupants: readonly Occupant[], isAway: boolean): Parcel | undefined {
  const seats = occupants.flatMap(({ seat, isShownAway }) => (isShownAway === isAway ? seat : []));
  return seats.length > 0 ? new Parcel({ type: 'presence', seats, isAway }) : undefined;
}

function changeBetween(known: Lineup | undefined, lineup: Lineup): Change {
  const { attemptId, roster, ring } = lineup;
  const before = known?.roster ?? [];
  const removed = before.filter((occupant) => !lineup.holds(occupant));
  const added = roster.filter((occupant) => !known?.holds(occupant));
  const implied = [...before.filter((occupant) => lineup.holds(occupant)), ...added];
  const frame: FromRelay<'attempt'> = {
    type: 'attempt',
    attemptId,
    removed,
    added: added.map(({ card }) => card),
    order: implied.every((occupant, i) => occupant === roster[i])
      ? []
      : roster.map(({ seat }) => seat),
    ring: ring === roster ? [] : ring.map(({ seat }) => seat),
    kemKeys: [],
    handOver: NO_BYTES,
  };
  return {
    frame,
    elsewhere: removed.filter(({ hasLeft }) => !hasLeft),
    absences: presenceOf(added, true),
  };
}

/** Keeps the relay's record of what a seat knows in step with the change that it was just sent. */
function noteTold(occupant: Occupant, lineup: Lineup, { elsewhere, absences }: Change): void {
  occupant.known = lineup;
  // A member keeps the card of a seat that is only elsewhere, until it is told that it departed.
  for (const other of elsewhere) occupant.viewOf(other).isIntroduced = false;
  if (absences) occupant.deliver(absences);
}

/** Sends each ring member the change from the roster that it knows. Returns the bytes sent. */
export function announceAttempt(lineup: Lineup): number {
  const { ring } = lineup;
  const changes = new Map<Lineup | undefined, Change>();
  let sent = 0;
  ring.forEach((occupant, position) => {
    const { known, knownNeighbours } = occupant;
    const change = entryOf(changes, known, () => changeBetween(known, lineup));
    const needed = occupant.join.needsEveryKemKey ? ring : neighboursAt(ring, position);
    const had = new Set(knownNeighbours);
    const kemKeys = needed
      .filter((other) => other !== occupant && !had.has(other))
      .map(({ seat, join }) => ({ seat, kemKey: join.kemKey }));
    sent += occupant.send({ ...change.frame, kemKeys });
    occupant.knownNeighbours = needed;
    noteTold(occupant, lineup, change);
  });
  return sent;
}

/** Gives each seat its slice. A seat outside the ring hears of the attempt only now. */
export function announceHandOver(
  lineup: Lineup,
  holders: ReadonlySet<Occupant>,
  hand: FromMember<'hand'>,
): void {
  const { epochId, ageMs } = hand;
  const blank = encode(handOverLayout, { epochId, ageMs, slice: new Uint8Array(SLICE_BYTES) });
  const handOver = blank.subarray(0, -SLICE_BYTES);
  const slices = Uint8Array.from(hand.slices);
  const forRing = new Parcel({ type: 'handOver', serial: lineup.serial, handOver });
  const parcels = new Map<Lineup | undefined, [Change, Parcel]>();
  let offset = 0;
  for (const occupant of lineup.roster) {
    if (occupant === lineup.keeper) continue;
    const slice = slices.subarray(offset, (offset += SLICE_BYTES));
    const { known } = occupant;
    if (!holders.has(occupant)) continue;
    if (known === lineup) {
      occupant.deliver(forRing, slice);
      continue;
    }
    const [change, parcel] = entryOf(parcels, known, (): [Change, Parcel] => {
      const made = changeBetween(known, lineup);
      return [made, new Parcel({ ...made.frame, handOver })];
    });
    occupant.deliver(parcel, slice);
    occupant.knownNeighbours = [];
    noteTold(occupant, lineup, change);
  }
}

/**
 * Tells seats of a departure from the roster that they know, if it came before `cutOff`. One is
 * enough to stop them sending. Returns when the first of those that are still untold came.
 */
export function announceDepartures(seats: Iterable<Occupant>, cutOff: number): number {
  const parcels = new Map<Lineup, Parcel | null>();
  let firstUntold = Infinity;
  const parcelFor = (lineup: Lineup): Parcel | null => {
    const leaver = lineup.roster.reduce((first, it) => (it.leftAt < first.leftAt ? it : first));
    if (leaver.leftAt <= cutOff) {
      return new Parcel({ type: 'departed', seat: leaver.seat, closeCode: leaver.closeCode });
    }
    firstUntold = Math.min(firstUntold, leaver.leftAt);
    return null;
  };
  for (const occupant of seats) {
    const { known } = occupant;
    const parcel =
      known && !known.hasAnnouncedDeparture && entryOf(parcels, known, () => parcelFor(known));
    if (parcel) occupant.deliver(parcel);
  }
  for (const [lineup, parcel] of parcels) lineup.hasAnnouncedDeparture = parcel !== null;
  return firstUntold;
}
