// No package has qTESLA, so its SIMD build is timed against its portable one.
import { qTeslaFamily, qTeslaIn } from '../../src/research/qtesla.js';
import { conclave, conclaveNative, portableBuild, pqcleanPortable } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import { signatureBenchmark } from '../lattice/signatures.js';

const NAME = 'qTESLA-p-I';

export default async function (run: Run): Promise<void> {
  await run.measure([
    signatureBenchmark(NAME, async (build) => qTeslaIn(await qTeslaFamily.instantiate(build))),
  ]);
  for (const operation of ['keygen', 'sign', 'verify']) {
    const simd = run.ratio(NAME, [operation], portableBuild, conclave);
    const native = run.ratio(NAME, [operation], pqcleanPortable, conclaveNative);
    run.target(`${NAME}, ${operation}: speed over our portable WASM`, simd, 'at least', 1.5);
    run.target(
      `${NAME}, ${operation}: native speed over PQClean's portable code`,
      native,
      'at least',
      1,
    );
  }
}
