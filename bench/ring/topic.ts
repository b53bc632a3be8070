import type { Run } from '../harness/run.js';
import { measureHandshakes } from './handshakes.js';
import { ringOperations } from './operations.js';

const levels = [1, 3, 5] as const;

export default async function (run: Run): Promise<void> {
  await run.measure(levels.map(ringOperations));
  for (const commitment of ['hash', 'kem'] as const) {
    for (const level of levels) await measureHandshakes(run, level, commitment);
  }
}
