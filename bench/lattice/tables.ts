// The results in the shape of the paper's tables, with its figures beside ours.
import { conclave, conclaveNative, portableBuild } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import type { Contender, Table, Traffic } from '../harness/types.js';
import { cell, formatDuration, microseconds, multiple } from '../report/format.js';
import { paperCpu, paperSizes, type PaperTable, paperTables, paperTime } from './paper.js';

export interface Comparison {
  readonly results: Run;
  /** By a table's number, all that it shows, where that is more than the paper has. */
  readonly rows: Readonly<Record<number, readonly string[]>>;
  /** Of one party, for the whole of each KEM and exchange. */
  readonly traffic: ReadonlyMap<string, Traffic>;
}

type Row = readonly string[];
export type Entry = readonly [label: string, benchmark: string, operations: readonly string[]];

export const columns: readonly (readonly [heading: string, Contender])[] = [
  ['WASM SIMD', conclave],
  ['WASM portable', portableBuild],
  ['Native AVX2', conclaveNative],
];

function timeCells(results: Run, benchmark: string, operations: readonly string[]): Row {
  const published = paperTime(benchmark, operations);
  const ours = columns.map(([, contender]) => results.time(benchmark, contender, operations));
  return [
    ...[published, ...ours].map(microseconds),
    multiple(published / results.time(benchmark, conclave, operations)),
  ];
}

function timeTable({ results, rows }: Comparison, table: PaperTable): Table {
  const shown = rows[table.number];
  const body = (shown ?? Object.keys(table.times)).flatMap((benchmark) => {
    const measured = results.timings
      .filter((timing) => timing.benchmark === benchmark && timing.contender.name === conclave.name)
      .map(({ operation }) => operation)
      .filter((operation) => shown !== undefined || table.operations.includes(operation));
    return measured.map((operation, index) => [
      index === 0 ? benchmark.replace(/ steps$/, '') : '',
      operation,
      ...timeCells(results, benchmark, [operation]),
    ]);
  });
  const heading = ['Set', 'Operation', 'Paper', ...columns.map(([name]) => name), 'Paper / SIMD'];
  return {
    title: `Table ${table.number}: ${table.title}`,
    rows: [heading, ...body],
    textColumns: 2,
  };
}

function trafficTable({ traffic }: Comparison): Table {
  const bytes = cell((count) => Math.round(count).toLocaleString('en'));
  const body = [...traffic].map(([name, { sent, received }]) => [
    name,
    bytes((paperSizes[name]?.communication ?? NaN) / 8),
    bytes(sent + received),
  ]);
  return { title: 'Bytes sent by both sides', rows: [['Set', 'Paper', 'Ours'], ...body] };
}

/** What the paper ranks: its samplers at each deviation, and its schemes at each level. */
function contests(): [title: string, entries: Entry[]][] {
  return paperTables.flatMap(({ number, operations, times }): [string, Entry[]][] => {
    const names = Object.keys(times);
    if (number === 2) {
      return names.map((name) => [name, operations.map((sampler) => [sampler, name, [sampler]])]);
    }
    if (number !== 7 && number !== 9) return [];
    // An exchange's long-term keys are made beforehand.
    const counted = operations.filter((operation) => number === 7 || operation !== 'keygen');
    const entries = names.map((name): Entry => [name, name, counted]);
    const what = number === 7 ? 'KEMs' : 'Exchanges';
    return [
      [`${what}, low level`, entries.slice(0, entries.length / 2)],
      [`${what}, high level`, entries.slice(entries.length / 2)],
    ];
  });
}

/** From fastest to slowest. Nothing unless all were measured. */
function rank(
  entries: readonly Entry[],
  timeOf: (benchmark: string, operations: readonly string[]) => number,
): { label: string; total: number }[] {
  const timed = entries.map(([label, ...what]) => ({ label, total: timeOf(...what) }));
  return timed.some(({ total }) => Number.isNaN(total))
    ? []
    : timed.sort((a, b) => a.total - b.total);
}

function rankingTable({ results }: Comparison): Table {
  const describe = (ranked: ReturnType<typeof rank>): string =>
    ranked.map(({ label, total }) => `${label} (${formatDuration(total)})`).join(', ');
  const body = contests().flatMap(([title, entries]) => {
    const published = rank(entries, paperTime);
    const ours = [conclave, conclaveNative].map((contender) => {
      const ranked = rank(entries, (name, operations) => results.time(name, contender, operations));
      const change = ranked.findIndex(({ label }, place) => label !== published[place]?.label);
      const outcome = change < 0 ? 'same order' : change > 0 ? 'same winner' : 'another winner';
      return { by: contender === conclave ? 'WASM SIMD' : 'Native AVX2', ranked, outcome };
    });
    return [
      [title, 'Paper', describe(published), ''],
      ...ours
        .filter(({ ranked }) => ranked.length > 0)
        .map(({ by, ranked, outcome }) => ['', by, describe(ranked), outcome]),
    ];
  });
  const heading = ['Of', 'By', 'Fastest first', 'Against the paper'];
  return { title: 'Rankings', rows: [heading, ...body], textColumns: heading.length };
}

export function tablesOf(comparison: Comparison): Table[] {
  const note = `Ours are medians. The paper's are means on another CPU, a ${paperCpu}.`;
  return [
    ...paperTables.map((table) => ({ ...timeTable(comparison, table), note })),
    trafficTable(comparison),
    rankingTable(comparison),
  ];
}
