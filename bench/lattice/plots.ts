// One plot for each of the paper's tables, with its times beside ours.
import type { Chart } from '../harness/types.js';
import { formatDuration } from '../report/format.js';
import { columns, type Comparison, type Entry } from './tables.js';
import { type PaperTable, paperTime } from './paper.js';

type Measured = Pick<Comparison, 'results' | 'rows'>;

/** A sampler each in Table 2. Elsewhere a set each, with the sum of the paper's operations. */
function entriesOf({ number, operations, times }: PaperTable, { rows }: Measured): Entry[] {
  return (rows[number] ?? Object.keys(times)).flatMap((name): Entry[] => {
    if (number === 2) {
      return [...operations, 'constant-time'].map((one) => [`${name}: ${one}`, name, [one]]);
    }
    // An exchange's long-term keys are made beforehand.
    const counted = operations.filter(
      (one, index) => times[name]?.[index] !== null && (number !== 9 || one !== 'keygen'),
    );
    return [[`${name.replace(/ steps$/, '')}: ${counted.join(' + ')}`, name, counted]];
  });
}

export function chartOf(table: PaperTable, measured: Measured): Chart {
  const bars = entriesOf(table, measured).flatMap(([group, name, operations]) =>
    [
      { label: 'Paper', kind: 'package' as const, value: paperTime(name, operations) },
      ...columns.map(([label, who]) => ({
        label,
        kind: who.kind,
        value: measured.results.time(name, who, operations),
      })),
    ]
      .filter(({ value }) => !Number.isNaN(value))
      .map((bar) => ({ ...bar, group, caption: formatDuration(bar.value) })),
  );
  return {
    title: `Table ${table.number}`,
    subtitle: `${table.title}, on a logarithmic scale. The paper's times are from another CPU.`,
    logarithmic: true,
    bars,
  };
}
