// All that Tables 2 to 9 of Bindel et al. show.
import { conclave, portableBuild } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import { stepBenchmarks } from '../harness/steps.js';
import type { Benchmark } from '../harness/types.js';
import { exchangeBenchmarks, judgeExchanges } from './exchanges.js';
import { comparedKems, judgeKems, kemTraffic } from './kems.js';
import { paperTables } from './paper.js';
import { chartOf } from './plots.js';
import { blissBenchmark, defaultSignatureBenchmark } from './signatures.js';
import { tablesOf } from './tables.js';

const blissNames = ['BLISS-I', 'BLISS-IV'] as const;

const namesOf = (benchmarks: readonly Benchmark[]): string[] => benchmarks.map(({ name }) => name);

export default async function (run: Run): Promise<void> {
  // With so many cases in one contest, batches are short.
  const effort = run.plan.quick ? run.effort : { ...run.effort, warmUpMs: 60, batchMs: 3 };
  // For the steps, which are short, and the exchanges, which size their own batches.
  const brief = { ...effort, warmUpMs: effort.warmUpMs / 4, batchMs: effort.batchMs / 4 };
  const gaussians = [
    ...(await stepBenchmarks(run, 'gaussians', 0)),
    ...(await stepBenchmarks(run, 'gaussians', 1)),
  ];
  const signatures = [...blissNames.map(blissBenchmark), defaultSignatureBenchmark];
  await run.measureTogether(gaussians, effort);
  await run.measureTogether(await stepBenchmarks(run, 'lattice'), brief);
  await run.measureTogether(signatures, effort);
  await run.measureTogether(comparedKems, effort);
  await run.measureTogether(exchangeBenchmarks, brief);

  judgeKems(run);
  for (const name of blissNames) {
    const speed = run.ratio(name, ['keygen', 'sign', 'verify'], portableBuild, conclave);
    run.target(`${name}: portable over SIMD`, speed, 'at least', 1.5);
  }
  judgeExchanges(run);
  if (run.timings.length === 0) return;

  const traffic = await kemTraffic();
  for (const timing of run.timings)
    if (timing.traffic) traffic.set(timing.benchmark, timing.traffic);
  const rows = {
    2: namesOf(gaussians),
    6: namesOf(signatures),
    7: namesOf(comparedKems),
    9: namesOf(exchangeBenchmarks),
  };
  for (const table of tablesOf({ results: run, rows, traffic })) run.table(table);
  for (const table of paperTables) run.chart(chartOf(table, { results: run, rows }));
}
