import { frodoFamily, frodoKem } from '../../src/research/frodo.js';
import type { Run } from '../harness/run.js';
import { bothBuilds } from '../kem/benchmark.js';
import { liboqsKems } from '../kem/liboqs.js';

export default function (run: Run): Promise<void> {
  return run.measure(
    ([640, 976, 1344] as const).map((size) => ({
      ...bothBuilds(
        `eFrodoKEM-${size}-SHAKE`,
        async (build) => frodoKem(await frodoFamily.instantiate(build), size),
        [liboqsKems],
      ),
      slow: true,
    })),
  );
}
