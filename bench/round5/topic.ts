// No package has Round5, so its builds are timed only against each other. Keys are reused here, which
// takes the same work as fresh ones.
import { round5Family } from '../../src/research/round5.js';
import type { Run } from '../harness/run.js';
import { measureFamily } from '../kem/family.js';

export default function (run: Run): Promise<void> {
  return measureFamily(run, round5Family);
}
