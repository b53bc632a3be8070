import { ntruPrimeFamily } from '../../src/research/ntru-prime.js';
import { conclave, pqcleanPortable } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import { judgeNatively, leastLead, measureFamily } from '../kem/family.js';
import { liboqsKems } from '../kem/liboqs.js';

export default async function (run: Run): Promise<void> {
  await measureFamily(run, ntruPrimeFamily, [liboqsKems]);
  const lead = leastLead(run, 'sntrup761', conclave, liboqsKems);
  run.target(`sntrup761: least speed over ${liboqsKems.name}`, lead, 'at least', 3);
  judgeNatively(run, ntruPrimeFamily.names, pqcleanPortable);
}
