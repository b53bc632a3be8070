// Whom to blame for a failed ring. The relay cannot check any claim, so it goes by numbers.
import { keyedOrAll, neighboursAt } from './lineup.js';
import type { Occupant } from './occupant.js';
import type { Round } from './round.js';

export const STRIKES_ALONE = 3;
const STRIKES_TIED = 6;

/** Complaints as lists of suspects. Without any, those who fell out of step stand in for them. */
function complaintsIn(round: Round): Map<Occupant, readonly number[]> {
  const keyed = keyedOrAll(round.lineup.ring);
  const doneCount = keyed.filter((it) => round.answers.get(it)?.type === 'done').length;
  const oddOneOut = 2 * doneCount < keyed.length ? 'done' : 'submit';
  const hasComplaints = round.count('complain') > 0;
  const complaints = new Map<Occupant, readonly number[]>();
  for (const [occupant, answer] of round.answers) {
    if (answer.type === 'complain') complaints.set(occupant, [...new Set(answer.suspects)]);
    else if (!hasComplaints && answer.type === oddOneOut) complaints.set(occupant, []);
  }
  return complaints;
}

/** Those whom a failed ring counts against. */
export function blame(round: Round): Set<Occupant> {
  const { ring } = round.lineup;
  const keyed = new Set(keyedOrAll(ring));
  const blamed = new Set<Occupant>();
  const disputes = new Map<Occupant, Occupant[]>();
  for (const [complainer, positions] of complaintsIn(round)) {
    const suspects = positions.flatMap((position) => ring[position] ?? []);
    // A newcomer has proved no key yet, so any dispute with one goes against it alone.
    const newcomers = [complainer, ...suspects].filter((occupant) => !keyed.has(occupant));
    if (newcomers.length === 0) disputes.set(complainer, suspects);
    for (const newcomer of newcomers) blamed.add(newcomer);
  }

  const votes = new Map<Occupant, number>();
  for (const suspect of [...disputes.values()].flat())
    votes.set(suspect, (votes.get(suspect) ?? 0) + 1);
  // Half is enough, so that an offender's own vote cannot shift all the blame to its neighbour.
  const accused = [...votes].filter(([, count]) => 2 * count >= disputes.size).map(([it]) => it);
  if (2 * disputes.size > keyed.size && accused.length > 0) return new Set([...blamed, ...accused]);

  // What only a few saw happened on their own edges, where it is one's word against another's.
  ring.forEach((occupant, position) => {
    const suspects = disputes.get(occupant);
    if (suspects) blamed.add(occupant);
    for (const neighbour of neighboursAt(ring, position)) {
      if (suspects?.includes(neighbour)) blamed.add(neighbour);
    }
  });
  return blamed;
}

/**
 * Gives out strikes, and returns whoever has too many. An offender takes a strike at every failure,
 * while each new ring gives it other neighbours.
 */
export function strike(round: Round): Occupant | undefined {
  const { ring } = round.lineup;
  for (const occupant of blame(round)) occupant.strikes++;
  const [worst, next] = ring.toSorted((a, b) => b.strikes - a.strikes || b.seat - a.seat);
  const limit = worst?.strikes === next?.strikes ? STRIKES_TIED : STRIKES_ALONE;
  return worst && worst.strikes >= limit ? worst : undefined;
}
