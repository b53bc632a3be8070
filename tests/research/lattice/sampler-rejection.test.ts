// The rejection steps of ZZDSD and BLISS, with wasm/research/ring/exp.h held to power series in 400 bits.
// They are plain C, so one build serves, and tests/native/families.test.ts makes the same objects.
import { beforeAll, describe, expect, test } from 'vitest';
import { optimisedBuilds, titled } from '../../native/builds.js';
import { BUILD_LIMIT_MS, buildProgram, type Program, sourcesIn } from '../../native/program.js';
import { seeded } from '../../support/seeded.js';
import * as bliss from './bliss-model.js';
import { abs, times, unpack } from './ring-model.js';
import { exp, ONE, SETS } from './zzdsd-model.js';

// In thousandths: the ends of the range, BLISS's and ZZDSD's.
const SIGMAS = [1000n, 215_000n, 271_000n, 31_457_280n, 62_914_560n, 425_396_146n, 1000n << 24n];
const DRAWS = 2n ** 128n;
const build = optimisedBuilds.findLast(({ obstacle }) => !obstacle) ?? optimisedBuilds[0];

/** exp(k / 2σ²), which is cut off beyond exp(±200). */
function growth(k: bigint, sigma: bigint): bigint {
  const [top, bottom] = [k * 1000n ** 2n, 2n * sigma ** 2n];
  return abs(top) > 200n * bottom ? exp(k < 0n ? -200n : 200n, 1n) : exp(top, bottom);
}

describe.skipIf(build.obstacle)(titled('Rejection sampling', build.obstacle), () => {
  let program: Program;
  beforeAll(async () => {
    const folders = [
      'keccak',
      'research/ring',
      'research/pow2/pack.c',
      'research/sort',
      'research/bliss',
      'research/zzdsd',
    ];
    const paths = folders.map((folder) => `wasm/${folder}`);
    paths.push('tests/research/lattice/sampler-rejection.c');
    program = await buildProgram(build, sourcesIn(paths));
  }, BUILD_LIMIT_MS);

  const ask = async (...words) =>
    (await program.run(...words.map(String))).trim().split('\n').map(BigInt);

  /** The draws that are accepted are those below `chance`, give or take two. */
  async function expectChances(command: string, sigma: bigint, cases) {
    const trials = cases.flatMap(({ exponents, chance }) => {
      const edge = (chance * DRAWS) / ONE;
      return [0n, edge - 2n, edge + 2n, DRAWS - 1n]
        .filter((draw) => draw >= 0n && draw < DRAWS && abs(draw - edge) >= 2n)
        .map((draw) => ({
          words: [...exponents, BigInt.asUintN(64, draw), draw >> 64n],
          verdict: BigInt(draw < edge),
        }));
    });
    const verdicts = await ask(command, sigma, ...trials.flatMap(({ words }) => words));
    expect(trials.map(({ words }, i) => ({ words, verdict: verdicts[i] }))).toEqual(trials);
  }

  describe.each(SIGMAS)('σ = %i / 1000', (sigma) => {
    const { bytes } = seeded(`exp ${sigma}`);
    const random = (bits: number) => BigInt.asUintN(bits, unpack(bytes(8), 64)[0]);
    const usefulBits = ((2n * sigma ** 2n) / 1000n ** 2n).toString(2).length + 6;

    test('gives weights to 160 bits and chances to 127, for exponents of every size', async () => {
      const sizes = times(63, (bits) => [2n ** BigInt(bits), random(bits + 1)]).flat();
      const ks = [-(2n ** 63n), -random(20), -1n, 0n, ...sizes, 2n ** 63n - 1n];
      const cases = ks.map((k) => ({ exponents: [k], chance: k < 0n ? ONE : growth(-k, sigma) }));
      const weights = await ask('weights', sigma, ...ks);
      cases.forEach(({ chance }, i) => {
        expect(abs(((weights[i] * ONE) >> 224n) - chance), `k = ${ks[i]}`).toBeLessThan(
          ONE >> 160n,
        );
      });
      await expectChances('exp', sigma, cases);
    });

    test('divides by cosh to 127 bits', async () => {
      const pairs = times(40, (i) => [random(usefulBits - (i % 8)), random(usefulBits - (i % 7))]);
      pairs.push([0n, 0n], [0n, 2n ** 60n], [2n ** 60n, 2n ** 60n]);
      const cases = pairs.flatMap(([k, size]) => {
        const twiceCosh = growth(2n * size, sigma) + growth(-2n * size, sigma);
        const chance = (2n * growth(-k, sigma) * ONE) / twiceCosh;
        return [size, -size].map((t) => ({ exponents: [k, t], chance }));
      });
      await expectChances('cosh', sigma, cases);
    });
  });

  test.each(SETS)('the penalties of $name are ceil(2σ²·ln M)', async ({ id, sigmas, M }) => {
    const penalties = await ask('penalties', id);
    [M.sound, M.paper].forEach((thousandths, constant) => {
      expect(1000n * growth(penalties[constant] - 1n, sigmas[1])).toBeLessThan(thousandths * ONE);
      expect(1000n * growth(penalties[constant], sigmas[1])).toBeGreaterThan(thousandths * ONE);
    });
  });

  test.each(bliss.SETS)('$name takes exp(P / 2σ²) tries, and always verifies', async (set) => {
    const count = 600;
    const tries = (await ask('tries', bliss.SETS.indexOf(set), count)).map(Number);
    expect(tries).not.toContain(0);
    const expected = Math.exp(bliss.keyBound(set) / (2 * set.sigma ** 2));
    const mean = tries.reduce((sum, one) => sum + one) / count;
    const error = Math.sqrt((expected * (expected - 1)) / count);
    expect(Math.abs(mean - expected)).toBeLessThan(3 * error);
  });
});
