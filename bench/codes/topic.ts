// Classic McEliece and HQC against the pqclean package, whose key generation takes up to seconds.
// So each benchmark has one key pair, and McEliece has few rounds.
import type { Kem } from 'pq-conclave/kem';
import * as research from 'pq-conclave/research';
import { requireSameBytes } from '../harness/agreement.js';
import { conclave } from '../harness/contenders.js';
import { casesOfCalls } from '../harness/measure.js';
import type { Benchmark, Case } from '../harness/types.js';
import { adapt } from '../kem/conclave.js';
import type { Run } from '../harness/run.js';
import { pqcleanKems } from '../kem/pqclean.js';
import { overPackages, worstOverPackages } from '../kem/targets.js';

const MCELIECE_ROUNDS = 5;

const mcelieces = ([348864, 460896, 6688128, 6960119, 8192128] as const).flatMap(
  (size) => [`mceliece${size}`, `mceliece${size}f`] as const,
);
const hqcLoaders = {
  'HQC-128': research.hqc128,
  'HQC-192': research.hqc192,
  'HQC-256': research.hqc256,
};

async function casesOf(ours: Kem): Promise<Case[]> {
  const { publicKey, secretKey } = ours.keygen();
  const { cipherText, sharedSecret } = ours.encapsulate(publicKey);
  const cases: Case[] = [];
  for (const contender of [{ ...conclave, load: () => adapt(ours) }, pqcleanKems]) {
    const kem = await contender.load(ours.name);
    if (kem === undefined) continue;
    const { name, kind } = contender;
    const what = `${ours.name} of ${name}`;
    const sent = await kem.encapsulate(publicKey);
    requireSameBytes(what, sent.sharedSecret, ours.decapsulate(sent.cipherText, secretKey));
    requireSameBytes(what, await kem.decapsulate(cipherText, secretKey), sharedSecret);

    const calls = {
      keygen: (): unknown => kem.keygen(),
      encapsulate: (): unknown => kem.encapsulate(publicKey),
      decapsulate: (): unknown => kem.decapsulate(cipherText, secretKey),
    };
    cases.push(...casesOfCalls({ name, kind }, calls));
  }
  return cases;
}

function benchmark(name: string, load: () => Promise<Kem>, maxRounds?: number): Benchmark {
  return {
    name,
    slow: true,
    maxRounds,
    open: async () => ({ cases: await casesOf(await load()) }),
  };
}

export default async function (run: Run): Promise<void> {
  await run.measure([
    ...mcelieces.map((name) => benchmark(name, research[name], MCELIECE_ROUNDS)),
    ...Object.entries(hqcLoaders).map(([name, load]) => benchmark(name, load)),
  ]);
  for (const name of [...mcelieces, ...Object.keys(hqcLoaders)]) {
    run.target(
      `${name}, our worst operation: speed over pqclean`,
      worstOverPackages(run, name),
      'at least',
      1,
    );
  }
  for (const name of mcelieces) {
    run.target(
      `${name}, encapsulate: speed over pqclean`,
      overPackages(run, name, ['encapsulate']),
      'at least',
      2,
    );
  }
}
