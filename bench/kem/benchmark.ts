import type { Backend } from '../../src/core/module.js';
import type { Kem } from '../../src/kem/types.js';
import { requireSameBytes } from '../harness/agreement.js';
import { conclave, portableBuild } from '../harness/contenders.js';
import { loopOver } from '../harness/measure.js';
import type { Benchmark, Case, Contender } from '../harness/types.js';
import { adapt, conclaveKems } from './conclave.js';
import {
  plainOperations,
  preparedOperations,
  type KemAdapter,
  type KemContender,
  type KemScheme,
  type KeyPair,
  type PreparedPair,
} from './types.js';

/** Operations cycle through this many keys, so that branch predictors cannot learn one key. */
const KEY_COUNT = 16;

interface Fixture {
  readonly pair: KeyPair;
  readonly cipherText: Uint8Array;
  readonly prepared: PreparedPair | undefined;
}

/** Makes a key of the contender's, and checks every timed call against ours, in both directions. */
async function checkedFixture(label: string, kem: KemAdapter, ours: KemAdapter): Promise<Fixture> {
  const pair = await kem.keygen();
  const { cipherText, sharedSecret } = await ours.encapsulate(pair.publicKey);
  requireSameBytes(
    `${label} decapsulating`,
    await kem.decapsulate(cipherText, pair.secretKey),
    sharedSecret,
  );

  const ourPair = await ours.keygen();
  const sent = await kem.encapsulate(ourPair.publicKey);
  const received = await ours.decapsulate(sent.cipherText, ourPair.secretKey);
  requireSameBytes(`${label} encapsulating`, sent.sharedSecret, received);

  const prepared = await kem.prepare?.(pair);
  if (prepared) {
    const what = `${label} with a prepared key`;
    requireSameBytes(what, await prepared.decapsulate(cipherText), sharedSecret);
    const fresh = await prepared.encapsulate();
    requireSameBytes(
      what,
      fresh.sharedSecret,
      await kem.decapsulate(fresh.cipherText, pair.secretKey),
    );
  }
  return { pair, cipherText, prepared };
}

function casesOf(contender: Contender, kem: KemAdapter, fixtures: readonly Fixture[]): Case[] {
  type Operation = (typeof plainOperations | typeof preparedOperations)[number];
  const calls: Record<Operation, (fixture: Fixture) => unknown> = {
    keygen: () => kem.keygen(),
    encapsulate: ({ pair }) => kem.encapsulate(pair.publicKey),
    decapsulate: ({ pair, cipherText }) => kem.decapsulate(cipherText, pair.secretKey),
    'encapsulate, prepared': ({ prepared }) => prepared?.encapsulate(),
    'decapsulate, prepared': ({ prepared, cipherText }) => prepared?.decapsulate(cipherText),
  };
  return [...plainOperations, ...(kem.prepare ? preparedOperations : [])].map((operation) => ({
    contender,
    operation,
    run: loopOver(fixtures, calls[operation]),
  }));
}

/** Ours against each of the peers that has the scheme. */
export function kemBenchmark(scheme: KemScheme, peers: readonly KemContender[]): Benchmark {
  return benchmarkAmong(scheme, [conclaveKems, ...peers]);
}

/** Every contender is checked against the first. */
export function benchmarkAmong<Scheme extends string>(
  scheme: Scheme,
  contenders: readonly KemContender<Scheme>[],
): Benchmark {
  return {
    name: scheme,
    async open() {
      const cases: Case[] = [];
      let ours: KemAdapter | undefined;
      for (const contender of contenders) {
        const kem = await contender.load(scheme);
        if (kem === undefined) continue;
        ours ??= kem;
        const { name, kind } = contender;
        const fixtures: Fixture[] = [];
        while (fixtures.length < KEY_COUNT) {
          fixtures.push(await checkedFixture(`${scheme} of ${name}`, kem, ours));
        }
        cases.push(...casesOf({ name, kind }, kem, fixtures));
      }
      return { cases };
    },
  };
}

/** Our SIMD build against our portable one and any peers. No key is prepared. */
export function bothBuilds(
  scheme: string,
  load: (backend: Backend) => Promise<Kem>,
  peers: readonly KemContender<string>[] = [],
): Benchmark {
  const ours = [conclave, portableBuild].map((contender) => ({
    ...contender,
    load: async () => ({
      ...adapt(await load(contender === conclave ? 'simd' : 'portable')),
      prepare: undefined,
    }),
  }));
  return benchmarkAmong(scheme, [...ours, ...peers]);
}
