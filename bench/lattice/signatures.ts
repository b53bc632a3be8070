import { NO_BYTES } from '../../src/base/bytes.js';
import type { Backend } from '../../src/core/module.js';
import { blissIn, type BlissName, instantiateBliss } from '../../src/research/lattice/bliss.js';
import { loadSignature } from '../../src/sign/schemes.js';
import type { Signature } from '../../src/sign/types.js';
import { conclave, portableBuild } from '../harness/contenders.js';
import { loopOver } from '../harness/measure.js';
import type { Benchmark, Case, Contender } from '../harness/types.js';

// A call's number of tries is geometric, so the median of short batches would fall below the mean.
const INPUTS = 16;
const MESSAGE = new Uint8Array(32);

function casesOf(scheme: Signature, checker: Signature, contender: Contender): Case[] {
  const inputs = Array.from({ length: INPUTS }, (_, i) => {
    const seed = new Uint8Array(scheme.lengths.seed).fill(i);
    const { secretKey } = scheme.keygen(seed);
    const { publicKey } = checker.keygen(seed);
    const signature = scheme.sign(MESSAGE, NO_BYTES, secretKey);
    if (!checker.verify(signature, MESSAGE, NO_BYTES, publicKey)) {
      throw new Error(`${scheme.name}: a signature of ${contender.name} was refused.`);
    }
    return { publicKey, secretKey, signature };
  });
  const seed = new Uint32Array(scheme.lengths.seed / 4);
  const freshSeed = (): Uint8Array => new Uint8Array(seed.fill((seed[0] ?? 0) + 1).buffer);
  const operations: Record<string, (input: (typeof inputs)[number]) => unknown> = {
    keygen: () => scheme.keygen(freshSeed()),
    sign: ({ secretKey }) => scheme.sign(MESSAGE, NO_BYTES, secretKey),
    verify: ({ signature, publicKey }) => scheme.verify(signature, MESSAGE, NO_BYTES, publicKey),
  };
  return Object.entries(operations).map(([operation, once]) => {
    const loop = loopOver(inputs, once);
    return { contender, operation, run: async (count) => (await loop(INPUTS * count)) / INPUTS };
  });
}

/** Each build's signatures are checked by the other. */
export function signatureBenchmark(
  name: string,
  load: (build: Backend) => Promise<Signature>,
): Benchmark {
  return {
    name,
    async open() {
      const [simd, portable] = [await load('simd'), await load('portable')];
      return {
        cases: [...casesOf(simd, portable, conclave), ...casesOf(portable, simd, portableBuild)],
      };
    },
  };
}

export function blissBenchmark(name: BlissName): Benchmark {
  return signatureBenchmark(name, async (build) => blissIn(await instantiateBliss(build), name));
}

export const defaultSignatureBenchmark: Benchmark = {
  name: 'ML-DSA-65',
  async open() {
    const scheme = await loadSignature('ML-DSA-65');
    return { cases: casesOf(scheme, scheme, conclave) };
  },
};
