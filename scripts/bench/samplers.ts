// The benchmark's module of Gaussian samplers.
import { type Family, KiB, ourSources } from '../build/family.js';
import { buildOwnModule, readOwnModule } from './own-module.js';

const engine = ourSources(['keccak', 'research/ring']);

const family: Family = {
  name: 'samplers',
  stackBytes: 128 * KiB,
  // At the wider deviation, the inverse CDF's table and Knuth and Yao's have millions of rows.
  memoryBytes: 80 * KiB * KiB,
  groups: [{ ...engine, folders: [...engine.folders, 'bench/lattice/samplers'] }],
};

/** The arguments of `gaussianBenchmarks`, in bench/lattice/samplers/topic.ts. */
export async function buildSamplers(): Promise<[simd: Uint8Array, portable: Uint8Array]> {
  await buildOwnModule(family, ['scripts/bench/samplers.ts']);
  return [readOwnModule(family.name, 'simd'), readOwnModule(family.name, 'portable')];
}
