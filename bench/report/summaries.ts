// The tables and charts that every topic gets.
import { wasDisturbed } from '../harness/measure.js';
import type { Chart, Table, Timing, Verdict } from '../harness/types.js';
import {
  formatDuration,
  formatNumber,
  groupBy,
  rankByOperation,
  relativeToOurs,
  threeDigits,
} from './format.js';

const byBenchmark = (timings: readonly Timing[]): [string, Timing[]][] =>
  groupBy(timings, ({ benchmark }) => benchmark);

export function timingTables(timings: readonly Timing[]): Table[] {
  return byBenchmark(timings).map(([title, own]) => {
    const rows = rankByOperation(own).flatMap(([operation, rivals]) =>
      rivals.map((it, rank) => [
        ...[rank === 0 ? operation : '', it.contender.name],
        ...[formatDuration(it.median), formatDuration(it.best), relativeToOurs(it, rivals)],
        ...[it.cycles ?? '', it.traffic?.sent ?? '', it.traffic?.received ?? ''],
      ]),
    );
    const heading = ['', '', 'median', 'best', 'time / ours', 'cycles', 'bytes sent', 'received'];
    const isUsed = (_: unknown, column: number): boolean => rows.some((row) => row[column] !== '');
    return {
      title,
      rows: [heading, ...rows].map((row) => row.filter(isUsed)),
      textColumns: 2,
      note: wasDisturbed(own) ? 'The machine was busy, so these times are rough.' : undefined,
    };
  });
}

export function chartsOf(timings: readonly Timing[]): Chart[] {
  return byBenchmark(timings).flatMap(([title, own]) => {
    const bars = rankByOperation(own).flatMap(([group, rivals]) =>
      rivals.map((timing) => {
        const { contender, median: value, traffic } = timing;
        const caption = [formatDuration(value), relativeToOurs(timing, rivals)]
          .filter(Boolean)
          .join(' · ');
        return { group, label: contender.name, kind: contender.kind, value, caption, traffic };
      }),
    );
    const bytes = bars.flatMap(({ traffic, ...bar }) => {
      const value = traffic ? traffic.sent + traffic.received : 0;
      return value > 0 ? { ...bar, value, caption: `${threeDigits(value / 1000)} kB` } : [];
    });
    return [
      { title, subtitle: 'Median time for one operation, and as a multiple of ours', bars },
      { title: `${title} bytes`, subtitle: 'Sent and received together', bars: bytes },
    ]
      .filter((chart) => chart.bars.length > 0)
      .map((chart) => {
        const values = chart.bars.map(({ value }) => value);
        const logarithmic = Math.max(...values) > 200 * Math.min(...values) && !values.includes(0);
        const scale = logarithmic ? ', on a logarithmic scale' : '';
        return { ...chart, logarithmic, subtitle: `${chart.subtitle}${scale}. Shorter is better.` };
      });
  });
}

/** A topic's headline figures. The manual quotes the tables, so targets are only in targets.csv. */
export function summaryTable(verdicts: readonly (Verdict & { runtime: string })[]): Table {
  const rows = verdicts
    .filter(({ outcome }) => outcome !== 'not measured')
    .map(({ what, runtime, unit, value }) => [what, runtime, formatNumber(value) + unit]);
  return { title: 'Summary', rows: [['', 'runtime', 'value'], ...rows], textColumns: 2 };
}
