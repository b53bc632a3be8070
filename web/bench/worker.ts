import { measure, type Effort } from '../../bench/harness/measure.js';
import { kemBenchmark } from '../../bench/kem/benchmark.js';
import { conclaveBackend } from '../../bench/kem/conclave.js';
import { nobleKems } from '../../bench/kem/noble.js';
import { webCryptoKems } from '../../bench/kem/web-crypto.js';
import type { WorkerReply, WorkerRequest } from './messages.js';

// Long batches, since some browsers round their clocks to a millisecond.
const effort: Effort = { warmUpMs: 80, batchMs: 25, rounds: 9, slowRounds: 3 };

function reply(message: WorkerReply): void {
  postMessage(message);
}

async function run({ schemes }: WorkerRequest): Promise<void> {
  for (const [index, scheme] of schemes.entries()) {
    const timings = await measure(
      [kemBenchmark(scheme, [nobleKems, webCryptoKems])],
      effort,
      (step, fraction) =>
        reply({ type: 'progress', step, fraction: (index + fraction) / schemes.length }),
    );
    reply({ type: 'result', scheme, timings });
  }
  reply({ type: 'done', backend: await conclaveBackend() });
}

addEventListener('message', ({ data }: MessageEvent<WorkerRequest>) => {
  run(data).catch((error: unknown) => {
    reply({ type: 'failed', reason: error instanceof Error ? error.message : String(error) });
  });
});
