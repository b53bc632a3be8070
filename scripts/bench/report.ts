// Prints a topic's findings as they come, and writes them to build/bench/<topic>.
import os from 'node:os';
import { csvFormat, csvFormatRows, drawChart, toMarkdown } from '../../bench/report/render.js';
import { chartsOf, summaryTable, timingTables } from '../../bench/report/summaries.js';
import type { Finding } from '../../bench/harness/run.js';
import type { Chart, Table, Timing, Verdict } from '../../bench/harness/types.js';
import { announce, TaskError } from '../support/commands.js';
import { replaceFolder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';

const BAR_WIDTH = 24;

type In<Item> = Item & { readonly runtime: string };

const fileName = ({ title, runtime }: In<{ title: string }>): string =>
  `${title} ${runtime}`.toLowerCase().replace(/[^\w.]+/g, '-');

export class Report {
  readonly versions: Record<string, string> = {};
  readonly #timings: In<Timing>[] = [];
  readonly #tables: In<Table>[] = [];
  readonly #charts: In<Chart>[] = [];
  readonly #verdicts: In<Verdict>[] = [];
  readonly #printed: string[] = [];
  #lastStep = '';

  constructor(
    readonly topic: string,
    readonly wishes: object,
  ) {}

  add(runtime: string, finding: Finding): void {
    if ('step' in finding) this.#showProgress(finding.step, finding.fraction);
    else if ('verdict' in finding) this.#verdicts.push({ runtime, ...finding.verdict });
    else if ('chart' in finding) this.#charts.push({ runtime, ...finding.chart });
    else if ('table' in finding) {
      this.#tables.push({ runtime, ...finding.table });
      this.#print(finding.table, runtime);
    } else {
      this.#timings.push(...finding.timings.map((timing) => ({ runtime, ...timing })));
      this.#charts.push(...chartsOf(finding.timings).map((chart) => ({ runtime, ...chart })));
      for (const table of timingTables(finding.timings)) this.#print(table, runtime);
    }
  }

  finish(): void {
    if (this.#printed.length === 0)
      throw new TaskError(`No benchmark of ${this.topic} matches --only.`);
    if (this.#verdicts.length > 0) this.#print(summaryTable(this.#verdicts), this.topic);
    const cpu = `${os.availableParallelism()} × ${os.cpus()[0]?.model ?? 'an unknown CPU'}`;
    const setting = {
      date: new Date(),
      cpu,
      system: `${os.type()} ${os.arch()}`,
      ...this.versions,
      ...this.wishes,
    };
    const results = {
      ...setting,
      timings: this.#timings,
      tables: this.#tables,
      targets: this.#verdicts,
    };
    const flat = this.#timings.map(({ contender, traffic, ...rest }) => ({
      contender: contender.name,
      ...rest,
      ...traffic,
    }));
    const heading = `Measured on ${cpu}, with ${Object.values(this.versions).join(' and ')}.`;
    const files: [string, string][] = [
      ['results.json', JSON.stringify(results, null, 2)],
      ['tables.md', [heading, ...this.#printed].join('\n\n')],
      ['timings.csv', csvFormat(flat)],
      ['targets.csv', csvFormat(this.#verdicts)],
      ...this.#tables.map((it): [string, string] => [
        `tables/${fileName(it)}.csv`,
        csvFormatRows(it.rows.map((row) => row.map(String))),
      ]),
      ...this.#charts.map((it): [string, string] => [
        `plots/${fileName(it)}.svg`,
        drawChart(it, this.versions[it.runtime] ?? 'native code'),
      ]),
    ];
    const folder = `build/bench/${this.topic}`;
    replaceFolder(
      fromRoot(folder),
      files.map(([name, text]) => [name, Buffer.from(`${text}\n`)]),
    );
    announce(`${heading} The tables, JSON, CSV and plots are in ${folder}`);
  }

  #print(table: Table, where: string): void {
    const text = toMarkdown({ ...table, title: `${table.title} (${where})` });
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
    console.log(`\n${text}\n`);
    this.#printed.push(text);
  }

  /** A bar that redraws itself on a terminal, and one line for each step in a log. */
  #showProgress(step: string, fraction: number): void {
    const { isTTY, columns } = process.stderr;
    const bar = '#'.repeat(Math.round(BAR_WIDTH * fraction)).padEnd(BAR_WIDTH, '.');
    if (isTTY)
      process.stderr.write(`\r\x1b[K${`    [${bar}] ${step}`.slice(0, columns || undefined)}`);
    else if (step !== this.#lastStep) console.error(`    ${step}`);
    this.#lastStep = step;
  }
}
