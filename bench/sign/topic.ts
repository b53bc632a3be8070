import { conclave, conclaveNative, pqcleanNative, webCrypto } from '../harness/contenders.js';
import { loopOver } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import type { Benchmark, Case, Contender } from '../harness/types.js';
import {
  type Adapter,
  contenders,
  type KeyPair,
  type PreparedPair,
  type Scheme,
  schemes,
} from './contenders.js';

/** Operations cycle through this many keys, so that branch predictors cannot learn one key. */
const KEY_COUNT = 16;
const plain = ['keygen', 'sign', 'verify'];
const message = new Uint8Array(32).fill(1);

interface Fixture extends KeyPair {
  readonly signature: Uint8Array;
  readonly prepared: PreparedPair | undefined;
}

/** Makes a key of the contender's, and checks every timed call against ours, in both directions. */
async function checkedFixture(label: string, theirs: Adapter, ours: Adapter): Promise<Fixture> {
  const [pair, ourPair] = [await theirs.keygen(), await ours.keygen()];
  const signature = await theirs.sign(message, pair.secretKey);
  const prepared = await theirs.prepare?.(pair);
  const verdicts = [
    ours.verify(signature, message, pair.publicKey),
    theirs.verify(await ours.sign(message, ourPair.secretKey), message, ourPair.publicKey),
    !(await theirs.verify(signature, message, ourPair.publicKey)),
    prepared ? ours.verify(await prepared.sign(message), message, pair.publicKey) : true,
    prepared?.verify(signature, message) ?? true,
  ];
  for (const verdict of verdicts) {
    if (!(await verdict)) throw new Error(`${label} disagrees with pq-conclave`);
  }
  return { ...pair, signature, prepared };
}

function casesOf(contender: Contender, signer: Adapter, fixtures: readonly Fixture[]): Case[] {
  const calls: Record<string, (fixture: Fixture) => unknown> = {
    keygen: () => signer.keygen(),
    sign: ({ secretKey }) => signer.sign(message, secretKey),
    verify: ({ signature, publicKey }) => signer.verify(signature, message, publicKey),
  };
  if (signer.prepare) {
    calls['sign, prepared'] = ({ prepared }): unknown => prepared?.sign(message);
    calls['verify, prepared'] = ({ prepared, signature }): unknown =>
      prepared?.verify(signature, message);
  }
  return Object.entries(calls).map(([operation, call]) => ({
    contender,
    operation,
    run: loopOver(fixtures, call),
  }));
}

function benchmarkOf(scheme: Scheme): Benchmark {
  return {
    name: scheme,
    async open() {
      const cases: Case[] = [];
      let ours: Adapter | undefined;
      for (const contender of contenders) {
        const signer = await contender.load(scheme);
        if (signer === undefined) continue;
        ours ??= signer;
        const { name, kind } = contender;
        const fixtures: Fixture[] = [];
        while (fixtures.length < KEY_COUNT) {
          fixtures.push(await checkedFixture(`${scheme} of ${name}`, signer, ours));
        }
        cases.push(...casesOf({ name, kind }, signer, fixtures));
      }
      return { cases };
    },
  };
}

function judge(run: Run): void {
  for (const scheme of schemes) {
    const speed = (theirs: string[], ours = theirs): number =>
      run.fastestPackage(scheme, theirs) / run.time(scheme, conclave, ours);
    const atLeast = (what: string, value: number, bound: number): void =>
      run.target(`${scheme}, ${what}: speed over the fastest package`, value, 'at least', bound);
    atLeast('three operations', speed(plain), 2.5);
    atLeast('our worst operation', Math.min(...plain.map((one) => speed([one]))), 1.8);
    atLeast('prepared signing', speed(['sign'], ['sign, prepared']), 3);
    atLeast('prepared verifying', speed(['verify'], ['verify, prepared']), 5);
  }
  const inChromium = [...plain, 'sign, prepared', 'verify, prepared'];
  for (const one of run.plan.runtime === 'chromium' ? inChromium : []) {
    const speed = run.ratio('ML-DSA-65', [one], webCrypto, conclave);
    run.target(`ML-DSA-65, ${one}: speed over WebCrypto`, speed, 'more than', 1);
  }
  const native = run.ratio('ML-DSA-65', plain, conclaveNative, pqcleanNative);
  run.target("ML-DSA-65: native time over PQClean's AVX2", native, 'at most', 1);
}

export default async function (run: Run): Promise<void> {
  await run.measure(schemes.map(benchmarkOf));
  judge(run);
}
