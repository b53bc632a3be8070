// Tables 17 to 20.
import { conclave } from '../../harness/contenders.js';
import type { Run } from '../../harness/run.js';
import type { Table } from '../../harness/types.js';
import { microseconds } from '../../report/format.js';
import {
  derivedBy,
  FIRST_ROUND,
  keygenName,
  type Level,
  roundOperation,
  statefulName,
} from '../names.js';
import { type Compared, paperRounds } from '../paper.js';
import { beside, cycles, KEY_BITS, perSecond, rate } from './cells.js';

/** Microseconds, in the order of the paper's figures. */
type Times = readonly [encapsulate: number, decapsulate: number, keygen: number];

function ingredientsMeasured({ timings }: Run, level: Level): string[] {
  const prefix = roundOperation('encapsulate', '');
  const names = timings
    .filter(
      ({ benchmark, operation }) =>
        benchmark === statefulName(level) && operation.startsWith(prefix),
    )
    .map(({ operation }) => operation.slice(prefix.length));
  return [...new Set(names)].filter((name) => name !== FIRST_ROUND);
}

export function statefulRounds(results: Run, level: Level, derivation: Compared): Table {
  const paper = paperRounds[level][derivation];
  const names = ingredientsMeasured(results, level);
  const total = (each: (name: string) => number): number =>
    names.length > 0 ? names.reduce((sum, name) => sum + each(name), 0) : NaN;
  const timerOf =
    (operation: string) =>
    (round: string): number =>
      results.time(statefulName(level), derivedBy(derivation), [roundOperation(operation, round)]);
  const [encapsulate, decapsulate] = [timerOf('encapsulate'), timerOf('decapsulate')];
  const keygen = (name: string): number =>
    results.time(keygenName, conclave, [roundOperation('keygen', name)]);
  const mean = (each: (name: string) => number): number => total(each) / names.length;

  function row(label: string, ours: Times, papers: readonly number[] = []): string[] {
    const timeAt = (i: 0 | 1 | 2): string => beside(microseconds(ours[i]), cycles(papers[i]));
    const rateAt = (i: 0 | 1): string => rate(perSecond(KEY_BITS, ours[i]));
    return level === 1
      ? [label, timeAt(2), timeAt(0), timeAt(1)]
      : [label, timeAt(0), rateAt(0), timeAt(1), rateAt(1)];
  }

  return {
    title: `Table ${paper.number}: rounds of the stateful combiner, level ${level}, ${derivation}`,
    rows: [
      level === 1
        ? ['', 'keygen', 'encapsulate', 'decapsulate']
        : ['', 'encapsulate', 'kbit/s', 'decapsulate', 'kbit/s'],
      row(
        'First, with all',
        [encapsulate(FIRST_ROUND), decapsulate(FIRST_ROUND), total(keygen)],
        paper.first,
      ),
      ...names.map((name) =>
        row(
          name,
          [encapsulate(name), decapsulate(name), keygen(name)],
          Object.entries(paper.designs).find(([design]) => name.includes(design))?.[1],
        ),
      ),
      row(
        'Mean of the later ones',
        [mean(encapsulate), mean(decapsulate), mean(keygen)],
        paper.mean,
      ),
    ],
  };
}
