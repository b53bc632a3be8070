import { threeBearsFamily } from '../../src/research/three-bears.js';
import { pqcleanPortable } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import { judgeNatively, measureFamily } from '../kem/family.js';

export default async function (run: Run): Promise<void> {
  await measureFamily(run, threeBearsFamily);
  judgeNatively(run, threeBearsFamily.names, pqcleanPortable);
}
