import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { judgeTargets } from '../../bench/harness/targets.js';
import type { Results, Timing } from '../../bench/harness/types.js';
import { describeComparison } from '../../bench/lattice/markdown.js';
import { latticeNames } from '../../bench/lattice/names.js';
import { drawComparison } from '../../bench/lattice/plots.js';
import type * as Measurements from '../../bench/lattice/run.js';
import { latticeTargets } from '../../bench/lattice/topic.js';
import { importMeasurements } from '../bench/measurements.js';
import { nativePrograms } from '../bench/native-programs.js';
import { buildOwnModule, readOwnModule } from '../bench/own-module.js';
import { progressFor } from '../bench/progress.js';
import { buildSamplers } from '../bench/samplers.js';
import { saveReport } from '../bench/save.js';
import { type Family, KiB, ourSources } from '../build/family.js';
import { families } from '../build/wasm-families.js';
import { buildWasm } from '../build/wasm.js';
import { announce, run } from '../support/commands.js';
import { writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';

const usage = `Usage: npm run bench:lattice -- [--quick] [--wasm-only]

Repeats Tables 2 to 9 of Bindel et al. and prints them as Markdown.

  --quick      Fewer, shorter batches in WASM
  --wasm-only  Leave out the native programs, which need cmake and cargo`;

const FOLDER = 'build/bench/lattice';
/** All that the bundle of measurements imports. */
const MEASURED_FAMILIES = ['core', 'blender', 'signatures', 'lattice', 'bliss', 'zzdsd'];

const schemes = ourSources(['keccak', 'research/ring', 'research/lattice-kem', 'research/zzdsd']);
const stepFamily: Family = {
  name: 'lattice-steps',
  stackBytes: 512 * KiB,
  memoryBytes: 8192 * KiB,
  groups: [{ ...schemes, folders: [...schemes.folders, 'native-bench/lattice/steps'] }],
};

async function measureNatively(): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const { topic, results } of nativePrograms.filter((it) => it.topic.startsWith('lattice'))) {
    announce(`Building and measuring natively: ${topic}`);
    const command = [fromRoot('scripts/run.js'), 'bench-native', topic];
    await run(process.execPath, command, { capture: true });
    timings.push(...(JSON.parse(readFileSync(results, 'utf8')) as Results).timings);
  }
  return timings;
}

async function compare(quick: boolean, wasmOnly: boolean): Promise<void> {
  await buildWasm(families.filter(({ name }) => MEASURED_FAMILIES.includes(name)));
  await buildOwnModule(stepFamily, ['scripts/tasks/bench-lattice.ts']);
  const steps = [
    readOwnModule(stepFamily.name, 'simd'),
    readOwnModule(stepFamily.name, 'portable'),
  ] as const;
  const modules = { steps, samplers: await buildSamplers() };
  const native = wasmOnly ? [] : await measureNatively();

  const { measureTables } = (await importMeasurements('lattice')) as typeof Measurements;
  const progress = progressFor('Node');
  const { timings, ...rest } = await measureTables(modules, quick, progress.report).finally(() =>
    progress.clear(),
  );

  const results: Results = {
    runtime: 'Node',
    version: process.versions.node,
    backend: 'simd',
    timings: [...timings, ...native],
    memory: [],
  };
  const verdicts = judgeTargets(latticeTargets, results);
  const cpu = cpus()[0]?.model ?? 'an unknown CPU';
  const comparison = { results, verdicts, cpu, ...rest };
  const tables = describeComparison(comparison);
  saveReport(fromRoot(FOLDER), { quick, filters: latticeNames }, [results], verdicts);
  writeAtomically(fromRoot(FOLDER, 'tables.md'), `${tables}\n`);
  for (const [name, svg] of drawComparison(comparison)) {
    writeAtomically(fromRoot(FOLDER, 'plots', name), svg);
  }
  console.log(tables);
  announce(`The tables, JSON, CSV and plots are in ${FOLDER}`);
}

const flag = { type: 'boolean', default: false } as const;
const { values } = parseArgs({
  options: { quick: flag, 'wasm-only': flag, help: { ...flag, short: 'h' } },
});
if (values.help) console.log(usage);
else await compare(values.quick, values['wasm-only']);
