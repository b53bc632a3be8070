import type { Benchmark, Case, Contender, Contest, ReportProgress, Timing } from './types.js';

export interface Effort {
  /** Time for each case before any is measured, in which the engine optimises its code. */
  readonly warmUpMs: number;
  readonly batchMs: number;
  readonly rounds: number;
  readonly slowRounds: number;
}

/** Times `operation`, awaiting only promises, so that synchronous code pays for no microtask. */
export function loopOver<Input>(
  inputs: readonly Input[],
  operation: (input: Input) => unknown,
): Case['run'] {
  let next = 0;
  return async (count) => {
    const start = performance.now();
    for (let done = 0; done < count; done++) {
      const result = operation(inputs[next++ % inputs.length] as Input);
      if (result instanceof Promise) await result;
    }
    return performance.now() - start;
  };
}

/** The value below which a fraction of the values lies, interpolated between neighbours. */
export function quantile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(position)] ?? NaN;
  const above = sorted[Math.ceil(position)] ?? NaN;
  return below + (above - below) * (position % 1);
}

/** Whether a typical case's batches differ so much that something else was using the machine. */
export function wasDisturbed(timings: readonly Timing[]): boolean {
  const spreads = timings.map(({ upperQuartile, best }) => upperQuartile / best);
  return quantile(spreads, 0.5) > 1.3;
}

export function summarise(
  samples: readonly number[],
): Pick<Timing, 'median' | 'best' | 'lowerQuartile' | 'upperQuartile' | 'batches'> {
  return {
    median: quantile(samples, 0.5),
    best: quantile(samples, 0),
    lowerQuartile: quantile(samples, 0.25),
    upperQuartile: quantile(samples, 0.75),
    batches: samples.length,
  };
}

/** Warms a case up, and finds how many operations fill a batch. */
async function calibrate(subject: Case, { warmUpMs, batchMs }: Effort): Promise<number> {
  let count = 1;
  let spent = 0;
  do {
    // Not the time charged, which for a room is one member's share of the work.
    const start = performance.now();
    await subject.run(count);
    const elapsed = performance.now() - start;
    spent += elapsed;
    // A coarse clock can read zero, so growth is limited.
    count = Math.max(1, Math.round(count * Math.min(4, batchMs / elapsed)));
  } while (spent < warmUpMs);
  return count;
}

/**
 * Gives every case one batch per round, so that a change in the machine's speed reaches them all.
 * Each round starts one case later, so that none always runs first.
 */
export async function measure(
  benchmarks: readonly Benchmark[],
  effort: Effort,
  report: ReportProgress,
): Promise<Timing[]> {
  const title = (benchmarks[0]?.name ?? '') + (benchmarks.length > 1 ? ' and others' : '');
  const rounds = Math.min(
    ...benchmarks.flatMap(({ slow, maxRounds = Infinity }) => [
      maxRounds,
      slow ? effort.slowRounds : effort.rounds,
    ]),
  );
  const contests: Contest[] = [];
  const entries: { benchmark: string; subject: Case; count: number; samples: number[] }[] = [];
  try {
    for (const benchmark of benchmarks) {
      report(`${benchmark.name}: checking and warming up`, 0);
      const contest = await benchmark.open();
      contests.push(contest);
      for (const subject of contest.cases) {
        entries.push({
          benchmark: benchmark.name,
          subject,
          count: await calibrate(subject, effort),
          samples: [],
        });
      }
    }
    for (let round = 0; round < rounds; round++) {
      report(`${title}: timing`, round / rounds);
      const first = round % entries.length;
      for (const { subject, count, samples } of [
        ...entries.slice(first),
        ...entries.slice(0, first),
      ]) {
        samples.push((1000 * (await subject.run(count))) / count);
      }
    }
    return entries.map(({ benchmark, subject, samples }) => ({
      benchmark,
      operation: subject.operation,
      contender: subject.contender,
      ...summarise(samples),
      ...(subject.traffic && { traffic: subject.traffic() }),
    }));
  } finally {
    for (const contest of contests) await contest.close?.();
  }
}

/** A case for each of one contender's calls. */
export function casesOfCalls(contender: Contender, calls: Record<string, () => unknown>): Case[] {
  return Object.entries(calls).map(([operation, call]) => ({
    contender,
    operation,
    run: loopOver([undefined], call),
  }));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
