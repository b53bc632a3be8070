// Live memory, after garbage collection, at even steps through a long run.
import { mlKem768 } from 'pq-conclave/kem';
import { MeteredRoom } from '../group/metered-room.js';
import { requireSameBytes } from '../harness/agreement.js';
import type { Run } from '../harness/run.js';
import type { Awaitable } from '../harness/types.js';

const STEPS = 10;
const QUICK_DIVISOR = 20;
const OPERATIONS_PER_CYCLE = 5;
/** "Flat" allows for the engine's own caches: about half a byte an operation, or 52 an epoch. */
const FLAT_KIB = 512;

/** The JavaScript heap, array buffers and WASM memory. */
async function liveMiB(run: Run): Promise<number> {
  // Array buffers are freed some time after the collection that finds them dead.
  for (let pass = 0; pass < 3; pass++) {
    (globalThis.gc as () => void)();
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  if (run.plan.runtime === 'chromium') {
    return (
      (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize /
      2 ** 20
    );
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

async function trace(
  run: Run,
  what: string,
  full: number,
  advance: (count: number) => Awaitable<void>,
): Promise<void> {
  const each = full / STEPS / (run.plan.quick ? QUICK_DIVISOR : 1);
  const title = `${(STEPS * each).toLocaleString('en')} ${what}`;
  const bars = [];
  for (let step = 1; step <= STEPS; step++) {
    run.progress(title, (step - 1) / STEPS);
    await advance(each);
    const value = await liveMiB(run);
    const label = `after ${(step * each).toLocaleString('en')}`;
    bars.push({
      group: what,
      label,
      kind: 'ours',
      value,
      caption: `${value.toFixed(2)} MiB`,
    } as const);
  }
  run.table({ title, rows: [['', 'live'], ...bars.map(({ label, caption }) => [label, caption])] });
  run.chart({ title, subtitle: 'The whole process, after garbage collection.', bars });
  // By the first sample the engine has compiled the code.
  const growth = Math.max(...bars.map(({ value }) => value)) - (bars[0]?.value ?? NaN);
  run.target(
    `Growth over ${title}`,
    run.plan.quick ? NaN : 1024 * growth,
    'at most',
    FLAT_KIB,
    ' KiB',
  );
}

export default async function (run: Run): Promise<void> {
  if (run.wants('KEM operations')) {
    const kem = await mlKem768();
    // Every call, with a new key pair and new prepared keys in each cycle.
    await trace(run, 'KEM operations', 1_000_000, (count) => {
      for (let done = 0; done < count; done += OPERATIONS_PER_CYCLE) {
        const pair = kem.keygen();
        const publicKey = kem.preparePublicKey(pair.publicKey);
        const secretKey = kem.prepareSecretKey(pair.secretKey);
        const [first, second] = [kem.encapsulate(pair.publicKey), publicKey.encapsulate()];
        requireSameBytes('a secret', first.sharedSecret, secretKey.decapsulate(first.cipherText));
        requireSameBytes(
          'a secret',
          second.sharedSecret,
          kem.decapsulate(second.cipherText, pair.secretKey),
        );
        publicKey.dispose();
        secretKey.dispose();
      }
    });
  }
  if (run.wants('epochs')) {
    // A room of three and its relay, rekeying without a pause.
    const room = await MeteredRoom.open(3);
    await trace(run, 'epochs', 10_000, async (count) => {
      for (let done = 0; done < count; done++) await room.rekey();
    });
  }
}
