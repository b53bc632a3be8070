// ML-KEM-768 beside the first release's, which is built from git.
import type { Kem } from 'pq-conclave/kem';
import { conclave } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import type { Contender } from '../harness/types.js';
import { kemBenchmark } from '../kem/benchmark.js';
import { adapt } from '../kem/conclave.js';
import { plainOperations } from '../kem/types.js';

const SCHEME = 'ML-KEM-768';
const firstRelease: Contender = { name: 'the first release', kind: 'package' };

export default async function (run: Run): Promise<void> {
  const script = `data:text/javascript;base64,${run.plan.modules['first-release'] ?? ''}`;
  const { mlKem768 } = (await import(script)) as { mlKem768: () => Promise<Kem> };
  const peer = { ...firstRelease, load: async () => adapt(await mlKem768()) };
  // A difference of a few percent needs many rounds, too short for other programs to interrupt.
  const effort = { ...run.effort, batchMs: 1, rounds: 30 * run.effort.rounds };
  await run.measure([kemBenchmark(SCHEME, [peer])], effort);
  const ratio = run.ratio(SCHEME, plainOperations, conclave, firstRelease);
  run.target(
    `${SCHEME}: time saved since the first release`,
    100 * (1 - ratio),
    'at least',
    8,
    '%',
  );
}
