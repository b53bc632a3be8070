import type { Run } from '../harness/run.js';
import { kemBenchmark } from './benchmark.js';
import { liboqsKems } from './liboqs.js';
import { libsodiumKems } from './libsodium.js';
import { nobleKems } from './noble.js';
import { pqcleanKems } from './pqclean.js';
import { judgeKems } from './targets.js';
import { kemSchemes } from './types.js';
import { webCryptoKems } from './web-crypto.js';

export default async function (run: Run): Promise<void> {
  const peers = [liboqsKems, ...libsodiumKems, pqcleanKems, nobleKems, webCryptoKems];
  await run.measure(kemSchemes.map((scheme) => kemBenchmark(scheme, peers)));
  judgeKems(run);
}
