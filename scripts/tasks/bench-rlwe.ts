import { parseArgs } from 'node:util';
import { buildOwnModule, readOwnModule } from '../bench/own-module.js';
import type { Family } from '../build/family.js';
import { buildWasm } from '../build/wasm.js';
import { announce, TaskError } from '../support/commands.js';
import { writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';

const usage = `Usage: npm run bench:rlwe -- [--runs 1000] [part...]

  subroutines  The thesis's subroutines in WASM, with and without SIMD (µs)
  groups       A member's CPU time against group size (µs)
  traffic      A member's rounds, bytes and largest inbox
  failures     Failed runs with the thesis's set, beside the derived number
  agreement    Failed runs with G32 at 32 members

  --runs       Runs for each figure of groups (15), failures (1000) and agreement (2000)`;

const subroutineFamily: Family = {
  name: 'rlwe-subroutines',
  stackBytes: 256 * 1024,
  memoryBytes: 2048 * 1024,
  groups: [
    {
      folders: [
        'wasm/keccak',
        'wasm/research/ring',
        'wasm/research/rlwe-group',
        'native-bench/rlwe/subroutines',
      ],
      includes: ['wasm'],
      flags: ['-O3', '-std=c11', '-DCONTENDER=rlwe_wasm'],
    },
  ],
};

async function subroutines(): Promise<object[]> {
  await buildOwnModule(subroutineFamily, ['scripts/tasks/bench-rlwe.ts']);
  const simd = readOwnModule(subroutineFamily.name, 'simd');
  const portable = readOwnModule(subroutineFamily.name, 'portable');
  return (await import('../../bench/rlwe/subroutines.js')).measureSubroutines(simd, portable);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string' }, help: { type: 'boolean', short: 'h', default: false } },
});
const runs = values.runs === undefined ? undefined : Number(values.runs);
if (runs !== undefined && !(Number.isInteger(runs) && runs > 0)) {
  throw new TaskError(`--runs takes a positive whole number.\n\n${usage}`);
}

// These import the library, which needs the WASM built.
const parts: Record<string, () => Promise<object[]>> = {
  subroutines,
  groups: async () => (await import('../../bench/rlwe/groups.js')).measureGroups(runs ?? 15),
  traffic: async () => (await import('../../bench/rlwe/groups.js')).measureTraffic(),
  failures: async () =>
    (await import('../../bench/rlwe/failures.js')).measureFailures(runs ?? 1000),
  agreement: async () =>
    (await import('../../bench/rlwe/failures.js')).measureAgreement(runs ?? 2000),
};
const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
if (unknown !== undefined) throw new TaskError(`There is no part "${unknown}".\n\n${usage}`);

if (values.help) {
  console.log(usage);
} else {
  await buildWasm();
  for (const [name, measure] of Object.entries(parts)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    announce(`Measuring: ${name}`);
    const rows = await measure();
    console.table(rows);
    writeAtomically(fromRoot('build/bench', `rlwe-${name}.json`), JSON.stringify(rows, null, 2));
  }
}
