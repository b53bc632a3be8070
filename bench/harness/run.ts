import { type Effort, measure } from './measure.js';
import type { Benchmark, Chart, Contender, Table, Timing, Verdict } from './types.js';

/** What the user asked for, and what was built and measured for the topic beforehand. */
export interface Plan {
  /** Under `native`, a topic measures nothing itself, and only reports on the native timings. */
  readonly runtime: 'node' | 'chromium' | 'native';
  readonly quick: boolean;
  readonly profile?: boolean;
  /** Benchmarks whose names contain one of these, ignoring case. Empty means all. */
  readonly only: readonly string[];
  /** In place of a topic's own room sizes, and its own number of runs. */
  readonly sizes?: readonly number[];
  readonly runs?: number;
  readonly native: readonly Timing[];
  /** By the names in the topic's build.ts, in base 64. */
  readonly modules: Readonly<Record<string, string>>;
}

export type Finding =
  | { readonly step: string; readonly fraction: number }
  | { readonly timings: readonly Timing[] }
  | { readonly table: Table }
  | { readonly chart: Chart }
  | { readonly verdict: Verdict };

const efforts: Record<'full' | 'quick', Effort> = {
  full: { warmUpMs: 150, batchMs: 8, rounds: 51, slowRounds: 11 },
  quick: { warmUpMs: 50, batchMs: 4, rounds: 11, slowRounds: 3 },
};

/** One run of a topic in one runtime. A topic's default export takes it. */
export class Run {
  /** The native ones, and all that has been measured since. */
  readonly timings: Timing[];

  constructor(
    readonly plan: Plan,
    private readonly emit: (finding: Finding) => void,
  ) {
    this.timings = [...plan.native];
  }

  get effort(): Effort {
    return efforts[this.plan.quick ? 'quick' : 'full'];
  }

  wants(name: string): boolean {
    const { runtime, only } = this.plan;
    const matches = (part: string): boolean => name.toLowerCase().includes(part.toLowerCase());
    return runtime !== 'native' && (only.length === 0 || only.some(matches));
  }

  module(name: string): Uint8Array<ArrayBuffer> {
    const base64 = this.plan.modules[name];
    if (base64 === undefined) throw new Error(`The topic's build.ts makes no module ${name}`);
    return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  }

  readonly progress = (step: string, fraction: number): void => this.emit({ step, fraction });

  /** Measures the wanted benchmarks, one after another. */
  async measure(benchmarks: readonly Benchmark[], effort = this.effort): Promise<void> {
    for (const benchmark of benchmarks) await this.measureTogether([benchmark], effort);
  }

  /** Lets the cases of all the wanted benchmarks take turns, so that they can be ranked. */
  async measureTogether(benchmarks: readonly Benchmark[], effort = this.effort): Promise<void> {
    const wanted = benchmarks.filter(({ name }) => this.wants(name));
    if (wanted.length > 0) this.record(await measure(wanted, effort, this.progress));
  }

  record(timings: readonly Timing[]): void {
    this.timings.push(...timings);
    this.emit({ timings });
  }

  find(benchmark: string, who: Contender, operation: string): Timing | undefined {
    return this.timings.find(
      (it) =>
        it.benchmark === benchmark && it.contender.name === who.name && it.operation === operation,
    );
  }

  /** The sum of a contender's median microseconds for some operations. NaN if one is missing. */
  time(benchmark: string, who: Contender, operations: readonly string[]): number {
    return operations.reduce(
      (sum, one) => sum + (this.find(benchmark, who, one)?.median ?? NaN),
      0,
    );
  }

  /** The first contender's time over the second's. */
  ratio(benchmark: string, operations: readonly string[], a: Contender, b: Contender): number {
    return this.time(benchmark, a, operations) / this.time(benchmark, b, operations);
  }

  /** The time of the package that is fastest at these operations together. */
  fastestPackage(benchmark: string, operations: readonly string[]): number {
    const times = this.timings
      .filter((it) => it.benchmark === benchmark && it.contender.kind === 'package')
      .map(({ contender }) => this.time(benchmark, contender, operations))
      .filter((time) => !Number.isNaN(time));
    return times.length > 0 ? Math.min(...times) : NaN;
  }

  table(table: Table): void {
    if (table.rows.length > 1) this.emit({ table });
  }

  chart(chart: Chart): void {
    if (chart.bars.length > 0) this.emit({ chart });
  }

  /** Holds a figure against its target. NaN stands for one that was not measured. */
  target(
    what: string,
    value: number,
    relation: Verdict['relation'],
    bound: number,
    unit = '×',
  ): void {
    const holds = {
      'at least': value >= bound,
      'more than': value > bound,
      'at most': value <= bound,
    };
    const outcome = Number.isNaN(value) ? 'not measured' : holds[relation] ? 'met' : 'MISSED';
    this.emit({ verdict: { what, value, relation, bound, unit, outcome } });
  }
}
