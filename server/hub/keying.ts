// When a seat counts as keyed. A hand-over keys all who get a slice. In a ring of the whole roster
// a seat needs the word of one that is keyed already, and a cut may swallow anyone's last word.
import { keyedOrAll, type Lineup } from './lineup.js';
import type { Occupant } from './occupant.js';
import type { Round } from './round.js';

export function keyByHandOver(holders: readonly Occupant[]): void {
  for (const it of holders) it.isKeyed = true;
}

/**
 * `speaker` has everyone's confirmation, so the others hold the key too. One that `latest` has left
 * out must come back in as a newcomer does.
 */
export function keyByDone(lineup: Lineup, speaker: Occupant, latest: Lineup | undefined): void {
  if (lineup.isStrict || !keyedOrAll(lineup.ring).includes(speaker)) return;
  for (const it of lineup.ring)
    it.isKeyed ||= it.table === speaker.table && it.known === lineup && latest?.holds(it) === true;
}

/** If only the last word is missing, those who have given theirs hold the key. */
export function keyByLateRound(round: Round): void {
  if (round.lineup.keeper || round.count('done') < round.answers.size) return;
  for (const it of round.answers.keys()) it.isKeyed = true;
}

/**
 * Only those who remain count. Members that share an epoch must count as keyed even if all the
 * keyed have left, since an old member would refuse one who was set aside and came back.
 */
export function keyByFullRound({ lineup, answers }: Round): void {
  const seats = [...answers.keys()];
  if (lineup.keeper || !keyedOrAll(seats).some((it) => answers.get(it)?.type === 'done')) return;
  for (const it of seats) it.isKeyed = true;
}
