// The SIMD build of Saber and NTRU is timed against the portable one.
import { instantiateNtru, ntruKem } from '../../src/research/ntru.js';
import { instantiateSaber, saberKem } from '../../src/research/saber.js';
import { conclave, conclaveNative, portableBuild, pqcleanPortable } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import { bothBuilds } from '../kem/benchmark.js';
import { plainOperations } from '../kem/types.js';

const sabers = ['LightSaber', 'Saber', 'FireSaber'] as const;
const ntrus = [
  'NTRU-HPS-2048-509',
  'NTRU-HPS-2048-677',
  'NTRU-HPS-4096-821',
  'NTRU-HRSS-701',
] as const;

export default async function (run: Run): Promise<void> {
  await run.measure([
    ...sabers.map((name) =>
      bothBuilds(name, async (build) => saberKem(await instantiateSaber(build), name)),
    ),
    ...ntrus.map((name) =>
      bothBuilds(name, async (build) => ntruKem(await instantiateNtru(build), name)),
    ),
  ]);
  for (const name of [...sabers, ...ntrus]) {
    const simd = run.ratio(name, plainOperations, portableBuild, conclave);
    const native = run.ratio(name, plainOperations, pqcleanPortable, conclaveNative);
    run.target(`${name}: speed over our portable WASM`, simd, 'at least', 2);
    const bound = name.startsWith('NTRU') ? 5 : 1.5;
    run.target(`${name}: native speed over PQClean's portable code`, native, 'at least', bound);
  }
}
