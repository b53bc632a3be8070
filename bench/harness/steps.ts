// Times a native contender's steps as WASM, in both builds. native-bench/wasm has the other side.
import { groupBy } from '../report/format.js';
import { conclave, portableBuild } from './contenders.js';
import { loopOver } from './measure.js';
import type { Run } from './run.js';
import type { Benchmark, Case, Contender } from './types.js';

interface StepExports {
  readonly memory: WebAssembly.Memory;
  steps_enter(part: number): number;
  steps_checksum(): number;
  step_benchmark(index: number): number;
  step_operation(index: number): number;
  step_run(index: number): void;
}

async function enter(
  binary: Uint8Array<ArrayBuffer>,
  contender: Contender,
  part: number,
): Promise<{ cases: (Case & { benchmark: string })[]; checksum: number }> {
  const steps = (await WebAssembly.instantiate(binary)).instance.exports as unknown as StepExports;
  const heap = new Uint8Array(steps.memory.buffer);
  const textAt = (at: number): string =>
    new TextDecoder().decode(heap.slice(at, heap.indexOf(0, at)));
  const cases = Array.from({ length: steps.steps_enter(part) }, (_, index) => ({
    benchmark: textAt(steps.step_benchmark(index)),
    operation: textAt(steps.step_operation(index)),
    contender,
    run: loopOver([index], (step) => steps.step_run(step)),
  }));
  return { cases, checksum: steps.steps_checksum() };
}

/** `name` is what the topic's build.ts gave to `stepModules`. */
export async function stepBenchmarks(run: Run, name: string, part = 0): Promise<Benchmark[]> {
  const simd = await enter(run.module(`${name}-simd`), conclave, part);
  const portable = await enter(run.module(`${name}-portable`), portableBuild, part);
  if (simd.checksum !== portable.checksum) throw new Error(`The builds differ: ${name}`);
  return groupBy([...simd.cases, ...portable.cases], ({ benchmark }) => benchmark).map(
    ([benchmark, cases]) => ({ name: benchmark, open: () => Promise.resolve({ cases }) }),
  );
}
