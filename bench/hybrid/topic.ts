// The combiners of Xu, Gao and Lim, over our presets.
import { generateKeys } from '../../src/kem/held-keys.js';
import { type RsaBits, rsaKem } from '../../src/research/hybrid/rsa-kem.js';
import { requireSameBytes } from '../harness/agreement.js';
import { conclave } from '../harness/contenders.js';
import { casesOfCalls, loopOver } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import type { Benchmark } from '../harness/types.js';
import { combinedBenchmark, smallBenchmark } from './combined.js';
import { extendedPreset } from './ingredients.js';
import { statefulBenchmark } from './stateful.js';
import {
  allDerivations,
  combinedName,
  comparedDerivations,
  derivationSteps,
  derivedBy,
  keygenName,
  levels,
  roundOperation,
  rsaNames,
  smallName,
} from './names.js';
import { sessionBenchmarks } from './session/benchmarks.js';
import { bareKems, refreshOperation, sessionPresets, turnName } from './session/names.js';
import { tablesOf } from './tables/index.js';

const keygenBenchmark: Benchmark = {
  name: keygenName,
  maxRounds: 5,
  open: async () => ({
    cases: (await extendedPreset(1)).map((kem) => ({
      contender: conclave,
      operation: roundOperation('keygen', kem.name),
      run: loopOver([kem], generateKeys),
    })),
  }),
};

function rsaBenchmark(name: string, bits: RsaBits, maxRounds: number): Benchmark {
  return {
    name,
    maxRounds,
    async open() {
      const kem = await rsaKem({ bits });
      const { publicKey, secretKey } = await kem.keygen();
      const { cipherText, sharedSecret } = await kem.encapsulate(publicKey);
      requireSameBytes(name, await kem.decapsulate(cipherText, secretKey), sharedSecret);
      const calls = {
        keygen: () => kem.keygen(),
        encapsulate: () => kem.encapsulate(publicKey),
        decapsulate: () => kem.decapsulate(cipherText, secretKey),
      };
      return { cases: casesOfCalls(conclave, calls) };
    },
  };
}

function judge(run: Run): void {
  const counted = { [derivationSteps.seal]: 'with', [derivationSteps.secretsOnly]: 'without' };
  for (const name of [...levels.map(combinedName), ...levels.map(smallName)]) {
    const times = (derivations: typeof allDerivations, operation: string): number[] =>
      derivations.map((each) => run.time(name, derivedBy(each), [operation]));
    for (const [step, word] of Object.entries(counted)) {
      // The slowest derivation over the quickest encapsulation, so that no pairing does worse.
      const share =
        Math.max(...times(allDerivations, step)) /
        Math.min(...times(comparedDerivations, 'encapsulate'));
      run.target(
        `The ${name}: key derivation, ${word} the ciphertexts' hash, in encapsulation`,
        100 * share,
        'at most',
        2,
        '%',
      );
    }
  }
  for (const recipe of sessionPresets) {
    const cost = run.ratio(turnName(recipe), [refreshOperation], conclave, bareKems);
    run.target(`A session's refresh, ${recipe}, over its mean ingredient`, cost, 'at most', 1.25);
  }
}

export default async function (run: Run): Promise<void> {
  const benchmarks = [
    ...levels.map(combinedBenchmark),
    ...levels.map(smallBenchmark),
    ...levels.map(statefulBenchmark),
    keygenBenchmark,
    rsaBenchmark(rsaNames[1], 3072, 5),
    // Its keys take minutes to make, so it runs only when it is named.
    ...(run.plan.only.some((name) => name.includes('15360'))
      ? [rsaBenchmark(rsaNames[5], 15360, 1)]
      : []),
    ...sessionBenchmarks,
  ];
  // The cases are many and share their code, so each needs less time than usual.
  const effort = { warmUpMs: 50, batchMs: 4, rounds: 15, slowRounds: 11 };
  await run.measure(benchmarks, run.plan.quick ? run.effort : effort);
  if (run.timings.length > 0) for (const table of tablesOf(run)) run.table(table);
  judge(run);
}
