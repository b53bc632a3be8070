// Table 5, and the rounds of the variant with refreshed keys.
import { conclave } from '../../harness/contenders.js';
import type { Run } from '../../harness/run.js';
import type { Table } from '../../harness/types.js';
import { microseconds, multiple } from '../../report/format.js';
import { paperExchanges } from '../paper.js';
import {
  bareKems,
  refreshOperation,
  roundsName,
  type SessionRecipe,
  sidesName,
  turnName,
} from '../session/names.js';
import { beside, milliseconds } from './cells.js';

export function exchanges(results: Run): Table {
  const rows = Object.entries(paperExchanges).map(([name, paper]) => {
    const ours = (...sides: string[]): string =>
      microseconds(results.time(sidesName, { name, kind: 'ours' }, sides));
    return [
      beside(name, paper.scheme),
      beside(ours('server', 'client'), milliseconds(paper.latency)),
      beside(ours('server'), milliseconds(paper.server)),
      beside(ours('client'), milliseconds(paper.client)),
    ];
  });
  return {
    title: 'Table 5: one key exchange with fresh keys',
    rows: [['', 'latency', 'server', 'client'], ...rows],
  };
}

export function refreshes(results: Run, recipe: SessionRecipe): Table {
  function row(label: string, benchmark: string, operation: string): string[] {
    const session = results.time(benchmark, conclave, [operation]);
    const bare = results.time(benchmark, bareKems, [operation]);
    return [label, microseconds(session), microseconds(bare), multiple(session / bare)];
  }
  const names = new Set(
    results.timings
      .filter(({ benchmark }) => benchmark === roundsName(recipe))
      .map(({ operation }) => operation),
  );
  return {
    title: `The session's refreshes, ${recipe}`,
    rows: [
      ['', 'both sides', 'keygen, encapsulate and decapsulate', 'ratio'],
      ...[...names].map((name) => row(name, roundsName(recipe), name)),
      row('Mean of a full turn', turnName(recipe), refreshOperation),
    ],
  };
}
