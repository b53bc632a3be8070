import type { Member } from '../../base/errors.js';
import type { Attempt } from './epochs.js';

// More than one, in case the first is dishonest or has not heard the notices either.
const REPEATERS = 2;

/** Whether this member should repeat the room's notices to old members, because the new epoch has newcomers. */
export function isAmongRepeaters(before: Attempt, now: Attempt, isIssuer: boolean): boolean {
  const { self } = now;
  const keptBy = (key: keyof Member): typeof now.peers => {
    const known = new Set(before.peers.map(({ card }) => card.member[key]));
    return now.peers.filter(({ card }) => known.has(card.member[key]));
  };
  const sameSeats = keptBy('id');
  if (sameSeats.length === now.peers.length) return false;
  // After a relay restart every seat is new, and only fingerprints tell who was there before.
  const kept = sameSeats.includes(self) ? sameSeats : keptBy('fingerprint');
  return isIssuer || kept.slice(0, REPEATERS).includes(self);
}
