// No package has these KEMs, so their SIMD build is timed against their portable one.
import { instantiateCore } from '../../src/core/load.js';
import type { Backend } from '../../src/core/module.js';
import { standardKem } from '../../src/kem/standard.js';
import type { Kem } from '../../src/kem/types.js';
import { instantiateLattice, unrestrictedLatticeKem } from '../../src/research/lattice/kems.js';
import { conclave, portableBuild } from '../harness/contenders.js';
import type { Benchmark, Traffic } from '../harness/types.js';
import { bothBuilds } from '../kem/benchmark.js';
import { plainOperations } from '../kem/types.js';
import { paperTime } from './paper.js';
import type { Run } from '../harness/run.js';

const latticeKemNames = [
  ...(['DXL-76', 'BCNS-91', 'LPR-100', 'NewHope-106', 'NewHope-CCA-106'] as const),
  ...(['DXL-150', 'BCNS-180', 'LPR-192', 'NewHope-229', 'NewHope-CCA-229'] as const),
];
const defaultKemNames = ['ML-KEM-768', 'X-Wing'] as const;

type Load = (backend: Backend) => Promise<Kem>;

/** A single-use KEM is timed without its wrapper, so that a key can decapsulate in a loop. */
const loaders = new Map<string, Load>([
  ...latticeKemNames.map((name): [string, Load] => [
    name,
    async (backend) => unrestrictedLatticeKem(await instantiateLattice(backend), name),
  ]),
  ...defaultKemNames.map((name): [string, Load] => [
    name,
    async (backend) => standardKem(await instantiateCore(backend), name),
  ]),
]);

/** The paper's KEMs, and then the defaults. As in the paper, no key is prepared. */
export const comparedKems: readonly Benchmark[] = [...loaders].map(([name, load]) =>
  bothBuilds(name, load),
);

/** For each KEM, what the holder of the key pair sends and receives. */
export async function kemTraffic(): Promise<Map<string, Traffic>> {
  const traffic = new Map<string, Traffic>();
  for (const [name, load] of loaders) {
    const { publicKey, cipherText } = (await load('simd')).lengths;
    traffic.set(name, { sent: publicKey, received: cipherText });
  }
  return traffic;
}

export function judgeKems(run: Run): void {
  for (const name of latticeKemNames) {
    const speed = paperTime(name, plainOperations) / run.time(name, conclave, plainOperations);
    if (!name.includes('CCA'))
      run.target(`${name}: Table 7 (another CPU) over ours`, speed, 'at least', 10);
    run.target(
      `${name}: portable over SIMD`,
      run.ratio(name, plainOperations, portableBuild, conclave),
      'at least',
      1.5,
    );
  }
}
