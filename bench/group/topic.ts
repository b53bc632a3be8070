// What one change costs one member, beside two MLS libraries.
import { conclave, tsMls } from '../harness/contenders.js';
import { casesOfLaps } from '../harness/laps.js';
import type { Run } from '../harness/run.js';
import type { Benchmark, Contender } from '../harness/types.js';
import { openMeteredRoom } from './metered-room.js';
import { openMlsGroup } from './openmls.js';
import { tsMlsCases } from './ts-mls.js';

const openMls: Contender = { name: 'OpenMLS, best case', kind: 'package' };
const sparseOpenMls: Contender = { name: 'OpenMLS, one committer', kind: 'package' };
const nameOf = (size: number): string => `Group of ${size}`;

function groupOf(run: Run, size: number): Benchmark {
  return {
    name: nameOf(size),
    slow: true,
    async open() {
      const room = await openMeteredRoom(size);
      const cases = [
        ...(await casesOfLaps(conclave, async () => ({
          'a rekey: each member': await room.rekey(),
        }))),
        ...(await tsMlsCases(size)),
      ];
      for (const who of 'openmls.js' in run.plan.modules ? [openMls, sparseOpenMls] : []) {
        cases.push(...(await casesOfLaps(who, await openMlsGroup(run, size, who === openMls))));
      }
      return { cases, close: () => room.close() };
    },
  };
}

export default async function (run: Run): Promise<void> {
  const { sizes = [10, 128, 1000] } = run.plan;
  await run.measureTogether(sizes.map((size) => groupOf(run, size)));
  const rekey = (size: number): number =>
    run.time(nameOf(size), conclave, ['a rekey: each member']);
  const add = run.time(nameOf(128), tsMls, ['an add: each member']);
  run.target(
    'One member of 128: speed of a rekey over a ts-mls add',
    add / rekey(128),
    'at least',
    50,
  );
  run.target(
    "One member's rekey: time at 1,000 over time at 10",
    rekey(1000) / rekey(10),
    'at most',
    4,
  );
}
