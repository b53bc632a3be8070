// What one change costs one member, beside two MLS libraries.
import { conclave, tsMls } from '../harness/contenders.js';
import { casesOfLaps } from '../harness/laps.js';
import type { Run } from '../harness/run.js';
import type { Benchmark, Contender } from '../harness/types.js';
import { MeteredRoom } from './metered-room.js';
import { openMlsGroup } from './openmls.js';
import { tsMlsCases } from './ts-mls.js';

const openMls: Contender = { name: 'OpenMLS, best case', kind: 'package' };
const sparseOpenMls: Contender = { name: 'OpenMLS, one committer', kind: 'package' };
/** Enough for the engine to optimise what runs only once in a change. */
const WARM_UP_LAPS = 30;

const nameOf = (size: number): string => `Group of ${size}`;

function groupOf(run: Run, size: number): Benchmark {
  return {
    name: nameOf(size),
    slow: true,
    async open() {
      const room = await MeteredRoom.open(size - 1);
      for (let lap = 0; lap < (run.plan.quick ? 3 : WARM_UP_LAPS); lap++) await room.lap();
      const cases = [
        ...(await casesOfLaps(conclave, () => room.lap())),
        ...(await tsMlsCases(size)),
      ];
      for (const who of 'openmls.js' in run.plan.modules ? [openMls, sparseOpenMls] : []) {
        cases.push(...(await casesOfLaps(who, await openMlsGroup(run, size, who === openMls))));
      }
      return { cases };
    },
  };
}

function judge(run: Run): void {
  const [member, keeper] = ['a removal: each member', 'a removal: the keeper or committer'];
  const large = nameOf(1000);
  for (const change of [member, 'a join: each member']) {
    const { sent = NaN, received = NaN } = run.find(large, conclave, change)?.traffic ?? {};
    run.target(`At 1,000, ${change}: bytes`, sent + received, 'at most', 1000, '');
  }
  run.target(
    'At 1,000, a handed member: speed over OpenMLS',
    run.ratio(large, [member], openMls, conclave),
    'at least',
    100,
  );
  const upload = run.find(large, conclave, keeper)?.traffic?.sent ?? NaN;
  run.target('At 1,000, the keeper: bytes for each seat', upload / 1000, 'at most', 64, '');
  run.target(
    "At 1,000, the keeper: speed over OpenMLS's committer",
    run.ratio(large, [keeper], openMls, conclave),
    'at least',
    5,
  );

  const rekey = (size: number): number =>
    run.time(nameOf(size), conclave, ['a rekey: each member']);
  const add = run.time(nameOf(128), tsMls, ['a join: each member']);
  run.target(
    "At 128, a ring member's rekey: speed over a ts-mls add",
    add / rekey(128),
    'at least',
    50,
  );
  run.target(
    "A ring member's rekey: time at 1,000 over time at 10",
    rekey(1000) / rekey(10),
    'at most',
    4,
  );
}

export default async function (run: Run): Promise<void> {
  const { sizes = [10, 128, 1000] } = run.plan;
  await run.measureTogether(sizes.map((size) => groupOf(run, size)));
  judge(run);
}
