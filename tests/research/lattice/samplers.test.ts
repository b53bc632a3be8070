// The samplers that only the benchmark uses face the same statistics as ours. They are plain C, so
// one build serves, and it shares most of its objects with the ring engine's checks.
import { beforeAll, describe, expect, it } from 'vitest';
import { optimisedBuilds, titled } from '../../native/builds.js';
import { BUILD_LIMIT_MS, buildProgram, type Program, sourcesIn } from '../../native/program.js';

/** In the order of samplers.h. */
const samplerOperations = ['rejection', 'inverse CDF', 'Knuth-Yao', 'Ziggurat', 'constant-time'];
/** The two that the benchmark uses. */
const deviations = [
  { name: 'Gaussian 3.19', numerator: 319, denominator: 100 },
  { name: 'Gaussian 425396', numerator: 425_396, denominator: 1 },
];

const [build] = optimisedBuilds;
const [samplers, checks] = ['bench/lattice/samplers', 'tests/research/rlwe-checks'];

describe.skipIf(build.obstacle)(titled("The benchmark's samplers", build.obstacle), () => {
  let program: Program;
  beforeAll(async () => {
    program = await buildProgram(build, [
      ...sourcesIn(['wasm/keccak', 'wasm/research/ring', samplers, `${checks}/statistics.c`]),
      ...sourcesIn(['tests/research/lattice/sampler-checks.c'], ['wasm', samplers, checks]),
    ]);
  }, BUILD_LIMIT_MS);

  describe.each(deviations)('$name', ({ numerator, denominator }) => {
    it.each(samplerOperations)(
      '%s has the right distribution',
      { timeout: 60_000 },
      async (name) => {
        const index = await program.run(name, String(numerator), String(denominator));
        expect(index).toBe(String(samplerOperations.indexOf(name)));
      },
    );
  });
});
