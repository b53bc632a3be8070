import { conclave, conclaveNative, portableBuild } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import { stepBenchmarks } from '../harness/steps.js';
import { measureAgreement, measureFailures } from './failures.js';
import { measureGroups, measureTraffic } from './groups.js';

const SUBROUTINES = 'Ring-LWE subroutines';

/** The cycles of the thesis's Table 4.1, on a Core i7-7700K, and how many times faster we aim to be. */
const published: readonly (readonly [name: string, cycles: number, bound?: number])[] = [
  ['uniform sampling', 149_372],
  ['narrow sampling', 307_745, 4],
  ['wide sampling', 6_012_056, 4],
  ['NTT', 98_407],
  ['inverse NTT', 117_253],
  ['convolution by a secret', 327_635, 8],
  ['convolution, any two', 327_635, 8],
  ['recMsg', 67_753, 10],
  ['recKey', 23_152, 10],
];

export default async function (run: Run): Promise<void> {
  await run.measure(await stepBenchmarks(run, 'rlwe'), { ...run.effort, batchMs: 0.5 });
  const rows = published.flatMap(([name, cycles, bound]) => {
    const ours = run.find(SUBROUTINES, conclaveNative, name)?.cycles ?? NaN;
    if (bound)
      run.target(`${name}: the thesis's cycles over ours`, cycles / ours, 'at least', bound);
    return Number.isNaN(ours) ? [] : [[name, cycles, ours, cycles / ours]];
  });
  run.table({
    title: 'Cycles beside the thesis, whose CPU was another',
    rows: [['', 'thesis', 'AVX2', 'ratio'], ...rows],
  });
  for (const name of ['NTT', 'inverse NTT']) {
    run.target(
      `${name}: portable over SIMD`,
      run.ratio(SUBROUTINES, [name], portableBuild, conclave),
      'at least',
      2,
    );
  }
  const parts = {
    groups: measureGroups,
    traffic: measureTraffic,
    failures: measureFailures,
    agreement: measureAgreement,
  };
  for (const [name, measure] of Object.entries(parts).filter(([name]) => run.wants(name))) {
    run.progress(name, 0);
    await measure(run);
  }
}
