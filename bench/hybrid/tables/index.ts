// The results in the shape of the paper's tables.
import type { Run } from '../../harness/run.js';
import type { Table } from '../../harness/types.js';
import { comparedDerivations, levels } from '../names.js';
import { paperCpu } from '../paper.js';
import { sessionPresets } from '../session/names.js';
import { againstRsa, derivationShares, derivationTimes, keyRates } from './combined.js';
import { exchanges, refreshes } from './session.js';
import { statefulRounds } from './stateful.js';

export function tablesOf(results: Run): Table[] {
  const tables = [
    exchanges(results),
    derivationShares(results),
    derivationTimes(results),
    ...levels.map((level) => againstRsa(results, level)),
    ...levels.map((level) => keyRates(results, level)),
    ...levels.flatMap((level) =>
      comparedDerivations.map((derivation) => statefulRounds(results, level, derivation)),
    ),
    ...sessionPresets.map((recipe) => refreshes(results, recipe)),
  ];
  const note = `Ours are medians. The paper's are in brackets, from native code on a ${paperCpu}.`;
  return tables.map((table) => ({ ...table, note }));
}
