// Builds a family's fuzz targets behind one of the two drivers.
import type { Family } from '../../../scripts/build/family.js';
import type { Build } from '../../native/builds.js';
import { buildProgram, type Program, sourcesIn, sourcesOfFamily } from '../../native/program.js';

const folder = 'tests/fuzz/native';
const harness = 'tests/native/programs';
const includes = ['wasm', harness, folder];

export function buildFuzzer(
  build: Build,
  { name, groups }: Family,
  driver: 'seeded' | 'libfuzzer',
): Promise<Program> {
  const hasRing = groups.some(({ folders }) => folders.includes('wasm/research/ring'));
  const shared = [driver, 'targets', 'kems', 'signatures', ...(hasRing ? ['rings'] : [])];
  return buildProgram(build, [
    ...sourcesOfFamily(name),
    ...sourcesIn(driver === 'seeded' ? [`${harness}/harness.c`] : []),
    ...sourcesIn(
      shared.map((file) => `${folder}/${file}.c`),
      includes,
    ),
    ...sourcesIn(
      [`${folder}/families/${name}.c`],
      [...includes, ...groups.flatMap((group) => group.includes)],
    ),
  ]);
}
