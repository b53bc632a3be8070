// Tables 11 and 13 to 16.
import type { DerivationName } from '../../../src/kem/combine/derivation.js';
import { conclave } from '../../harness/contenders.js';
import type { Run } from '../../harness/run.js';
import type { Table } from '../../harness/types.js';
import { microseconds, multiple } from '../../report/format.js';
import {
  allDerivations,
  combinedName,
  comparedDerivations,
  derivationSteps,
  derivedBy,
  type Level,
  levels,
  outputsOf,
  PRESET_SIZE,
  rsaNames,
} from '../names.js';
import {
  type Compared,
  type Latencies,
  paperDerivations,
  paperLatencies,
  paperRates,
} from '../paper.js';
import { beside, cycles, KEY_BITS, milliseconds, percent, perSecond, rate } from './cells.js';

type Timer = (operation: string) => number;

function timerOf(results: Run, level: Level, derivation: DerivationName): Timer {
  return (operation) => results.time(combinedName(level), derivedBy(derivation), [operation]);
}

function keyBits(derivation: DerivationName): number {
  return KEY_BITS * outputsOf(derivation, PRESET_SIZE);
}

export function derivationShares(results: Run): Table {
  const rows = levels.flatMap((level) =>
    comparedDerivations.map((derivation) => {
      const ours = timerOf(results, level, derivation);
      const paper = paperDerivations[level][derivation];
      const shareOf = (step: string, whole: string): string => percent(ours(step) / ours(whole));
      return [
        `Level ${level}, ${derivation}`,
        beside(microseconds(ours('encapsulate')), cycles(paper.encapsulate)),
        beside(microseconds(ours(derivationSteps.seal)), cycles(paper.kdf)),
        beside(
          shareOf(derivationSteps.seal, 'encapsulate'),
          percent(paper.kdf / paper.encapsulate),
        ),
        shareOf(derivationSteps.secretsOnly, 'encapsulate'),
        shareOf(derivationSteps.glue, 'encapsulate'),
        beside(microseconds(ours('decapsulate')), cycles(paper.decapsulate)),
        beside(
          shareOf(derivationSteps.open, 'decapsulate'),
          percent(paper.kdf / paper.decapsulate),
        ),
      ];
    }),
  );
  const heading = [
    '',
    'encapsulate',
    'derivation',
    'share',
    'without ciphertexts',
    'all but the ingredients',
  ];
  return {
    title: "Table 11: the key derivation's share",
    rows: [[...heading, 'decapsulate', 'share'], ...rows],
  };
}

export function derivationTimes(results: Run): Table {
  const rows = allDerivations.map((derivation) => [
    derivation,
    String(outputsOf(derivation, PRESET_SIZE)),
    ...levels.flatMap((level) =>
      [derivationSteps.seal, derivationSteps.secretsOnly]
        .map(timerOf(results, level, derivation))
        .map(microseconds),
    ),
  ]);
  const heading = levels.flatMap((level) => [`level ${level}`, 'without ciphertexts']);
  return { title: 'Each key derivation', rows: [['', 'keys', ...heading], ...rows] };
}

function latencyRow(name: string, ours: Timer, bits: number, paper: Latencies): string[] {
  return [
    name,
    ...['encapsulate', 'decapsulate', 'keygen'].map((operation, i) =>
      beside(microseconds(ours(operation)), milliseconds(paper.times[i])),
    ),
    beside(
      rate(perSecond(bits, ours('encapsulate') + ours('decapsulate'))),
      rate(paper.bitsPerSecond),
    ),
  ];
}

export function againstRsa(results: Run, level: Level): Table {
  const { rsa, combined } = paperLatencies[level];
  const rsaTimer: Timer = (operation) => results.time(rsaNames[level], conclave, [operation]);
  const blenderTimer = timerOf(results, level, 'blender');
  return {
    title: `Table ${level === 1 ? 13 : 14}: level ${level} against RSA`,
    rows: [
      ['', 'encapsulate', 'decapsulate', 'keygen', 'kbit/s'],
      latencyRow(rsaNames[level], rsaTimer, KEY_BITS, rsa),
      latencyRow(`Level ${level}, blender`, blenderTimer, keyBits('blender'), combined),
    ],
  };
}

export function keyRates(results: Run, level: Level): Table {
  const rows = (['encapsulate', 'decapsulate'] as const).map((operation) => {
    const ours = (derivation: Compared): number =>
      perSecond(keyBits(derivation), timerOf(results, level, derivation)(operation));
    const papers = (derivation: Compared): number => paperRates[level][derivation][operation];
    return [
      operation,
      ...comparedDerivations.map((each) => beside(rate(ours(each)), rate(papers(each)))),
      beside(
        multiple(ours('blender') / ours('hash')),
        multiple(papers('blender') / papers('hash')),
      ),
    ];
  });
  return {
    title: `Table ${level === 1 ? 15 : 16}: kbit/s of key at level ${level}`,
    rows: [['', ...comparedDerivations, 'ratio'], ...rows],
  };
}
