// No package has BIKE, so its SIMD build is timed against its portable one.
import { bike, bikeFamily } from '../../src/research/bike.js';
import { conclave, conclaveNative, portableBuild } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import type { Contender } from '../harness/types.js';
import { bothBuilds } from '../kem/benchmark.js';
import { plainOperations } from '../kem/types.js';

const levels = [1, 5] as const;
const liboqsPortable: Contender = { name: 'liboqs, native portable', kind: 'native' };

export default async function (run: Run): Promise<void> {
  await run.measure(
    levels.map((level) => ({
      ...bothBuilds(`BIKE-L${level}`, async (build) =>
        bike(await bikeFamily.instantiate(build), level),
      ),
      slow: level === 5,
    })),
  );
  for (const name of levels.map((level) => `BIKE-L${level}`)) {
    for (const operation of plainOperations) {
      const simd = run.ratio(name, [operation], portableBuild, conclave);
      const native = run.ratio(name, [operation], liboqsPortable, conclaveNative);
      run.target(`${name}, ${operation}: speed over our portable WASM`, simd, 'at least', 1.5);
      run.target(
        `${name}, ${operation}: native speed over liboqs's portable code`,
        native,
        'at least',
        1,
      );
    }
  }
}
