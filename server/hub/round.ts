import { entryOf } from '../../src/base/collections.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { Answer, FromMember, FromRelay } from '../../src/wire/frames.js';
import { MAX_ROUNDS, SLICE_BYTES } from '../../src/wire/limits.js';
import { keyedOrAll, type Lineup } from './lineup.js';
import { type Occupant, Parcel } from './occupant.js';
import { Violation } from './types.js';

/** All of one round's broadcasts together. */
const MAX_BROADCAST_BYTES = 2 * 1024 * 1024;
/** A bundle with directs needs its own copy of the broadcasts. This bounds all the copies. */
const MAX_COPIED_BYTES = 64 * 1024 * 1024;

/** The commonest length, so that one member cannot spoil the others' broadcasts. */
function commonestLength(submissions: readonly FromMember<'submit'>[]): number {
  const counts = new Map<number, number>();
  for (const { broadcast } of submissions) {
    counts.set(broadcast.length, (counts.get(broadcast.length) ?? 0) + 1);
  }
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

function isTooLarge({ broadcast, directs }: FromMember<'submit'>, size: number): boolean {
  const total = broadcast.length * size;
  return total > MAX_BROADCAST_BYTES || (directs.length > 0 && total * size > MAX_COPIED_BYTES);
}

function positionsIn(answer: Answer): readonly number[] {
  if (answer.type === 'submit') return answer.directs.map(({ position }) => position);
  return answer.type === 'complain' ? answer.suspects : [];
}

/** Collects one answer from each member of an attempt. */
export class Round {
  readonly lineup: Lineup;
  readonly number: number;
  readonly answers = new Map<Occupant, Answer>();
  readonly awaited: Set<Occupant>;
  hasLostMember = false;

  constructor(lineup: Lineup, number: number) {
    this.lineup = lineup;
    this.number = number;
    this.awaited = new Set(lineup.ring);
    for (const occupant of lineup.ring) occupant.expectAnswer(lineup, number);
  }

  record(occupant: Occupant, answer: Answer): void {
    const { ring, roster, keeper } = this.lineup;
    const size = ring.length;
    const isLast = answer.type === 'done' || answer.type === 'hand';
    const isOutOfTurn =
      !this.awaited.has(occupant) ||
      (answer.type === 'object' && this.number > 1 && occupant !== keeper) ||
      (isLast && this.number === 1 && size > 1) ||
      (isLast && (answer.type === 'hand') !== (occupant === keeper)) ||
      (answer.type === 'submit' && size === 1 && keeper !== undefined) ||
      (answer.type === 'submit' && this.number > MAX_ROUNDS);
    if (isOutOfTurn) throw new Violation(CLOSE.malformed, `a ${answer.type} frame out of turn`);
    if (positionsIn(answer).some((position) => position >= size)) {
      throw new Violation(CLOSE.malformed, 'a position outside the roster');
    }
    if (answer.type === 'submit' && isTooLarge(answer, size)) {
      throw new Violation(CLOSE.frameTooLarge, 'a broadcast too large for this roster');
    }
    if (answer.type === 'hand' && answer.slices.length !== SLICE_BYTES * (roster.length - 1)) {
      throw new Violation(CLOSE.malformed, 'a hand-over without a slice for each seat');
    }
    this.awaited.delete(occupant);
    this.answers.set(occupant, answer);
  }

  forget(occupant: Occupant): void {
    const wasAwaited = this.awaited.delete(occupant);
    if (this.answers.delete(occupant) || wasAwaited) this.hasLostMember = true;
  }

  count(type: Answer['type']): number {
    let total = 0;
    for (const answer of this.answers.values()) if (answer.type === type) total++;
    return total;
  }

  /** Sends each member its bundle, and returns the bytes sent. Every member must have submitted. */
  sendBundles(): number {
    const { ring } = this.lineup;
    const submissionsOf = (occupants: readonly Occupant[]): FromMember<'submit'>[] =>
      occupants.map((it) => this.answers.get(it)).filter((answer) => answer?.type === 'submit');
    const submissions = submissionsOf(ring);
    const width = commonestLength(submissionsOf(keyedOrAll(ring)));
    const broadcasts = new Uint8Array(width * ring.length);
    const directsTo = new Map<number, FromRelay<'bundle'>['directs'][number][]>();
    submissions.forEach(({ broadcast, directs }, sender) => {
      if (broadcast.length !== width) return;
      broadcasts.set(broadcast, sender * width);
      for (const { position, payload } of directs) {
        const received = entryOf(directsTo, position, () => []);
        // One payload for each pair keeps a bundle's list within the roster's size.
        if (received.at(-1)?.position !== sender) received.push({ position: sender, payload });
      }
    });

    const shared = new Parcel({ type: 'bundle', broadcasts, directs: [] });
    return ring.reduce((sent, occupant, position) => {
      const directs = directsTo.get(position);
      return (
        sent +
        (directs
          ? occupant.send({ type: 'bundle', broadcasts, directs })
          : occupant.deliver(shared))
      );
    }, 0);
  }
}
