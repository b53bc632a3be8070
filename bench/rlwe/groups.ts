// One member's time, traffic and memory against the size of the group.
import { ringSuite } from 'pq-conclave/group';
import { randomBytes } from '../../src/base/random.js';
import { loadCore } from '../../src/core/load.js';
import { GroupFault, payloadBytes } from '../../src/group/rounds.js';
import type { SuiteParts } from '../../src/group/suite.js';
import { aponSuite, choiSuite, qTeslaPI } from '../../src/research/index.js';
import { apon, choi } from '../../src/research/rlwe/exchanges.js';
import { quantile } from '../harness/measure.js';
import { enter, type Entrant, enterUnsigned, runGroup } from './suites.js';
import type { Run } from '../harness/run.js';

const SIZES = [3, 10, 20, 32];
const THESIS_LIMIT = 20;
const TARGET = { size: 20, ours: 'Apon G32, unsigned', rival: 'pairwise X25519' };
const X25519_BYTES = 32;

async function loadEntrants(): Promise<Record<string, Entrant>> {
  const signature = await qTeslaPI();
  return {
    [TARGET.ours]: await enterUnsigned(apon, 'G32'),
    'Choi G32, unsigned': await enterUnsigned(choi, 'G32'),
    'Apon thesis, unsigned': await enterUnsigned(apon, 'thesis'),
    'Choi thesis, unsigned': await enterUnsigned(choi, 'thesis'),
    'Apon thesis, ML-DSA-65': await enter(await aponSuite({ set: 'thesis' })),
    'Apon thesis, Falcon-512': await enter(
      await aponSuite({ set: 'thesis', signature: 'Falcon-512' }),
    ),
    'Apon thesis, qTESLA-p-I': await enter(await aponSuite({ set: 'thesis', signature })),
    'Choi thesis, Falcon-512': await enter(
      await choiSuite({ set: 'thesis', signature: 'Falcon-512' }),
    ),
    'Choi thesis, qTESLA-p-I': await enter(await choiSuite({ set: 'thesis', signature })),
    'Apon G32, ML-DSA-65': await enter(await aponSuite()),
    'Choi G32, ML-DSA-65': await enter(await choiSuite()),
    'Choi G32, Falcon-512': await enter(await choiSuite({ signature: 'Falcon-512' })),
    'Choi G32, qTESLA-p-I': await enter(await choiSuite({ signature })),
    'ring protocol': await enter(await ringSuite()),
  };
}

/** Every member makes a key pair and a secret with each other member, in our WASM. */
async function pairwiseX25519(size: number): Promise<void> {
  const core = await loadCore();
  const members = Array.from({ length: size }, () => {
    const [secret, output] = [randomBytes(X25519_BYTES), core.reserve(X25519_BYTES)];
    core.exports.x25519_multiply_base(output, core.place(secret));
    return { secret, publicKey: core.take(output, X25519_BYTES) };
  });
  for (const member of members) {
    const [secret, output] = [core.place(member.secret), core.reserve(X25519_BYTES)];
    for (const other of members.filter((it) => it !== member)) {
      core.exports.x25519_multiply(output, secret, core.place(other.publicKey));
    }
    core.release(0);
  }
}

/** The thesis's set sometimes fails, and a run that fails does less work, so it is taken again. */
async function untilAgreed<Result>(measure: () => Promise<Result>, tries = 10): Promise<Result> {
  try {
    return await measure();
  } catch (error) {
    if (!(error instanceof GroupFault) || tries === 1) throw error;
    return untilAgreed(measure, tries - 1);
  }
}

/** The process's CPU time, which other programs disturb less than they do the clock. */
async function cpuMicroseconds(work: () => Promise<void>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

/** Microseconds for the average member: the lower quartile of runs that are taken in turns. */
export async function measureGroups(run: Run): Promise<void> {
  const { runs = run.plan.quick ? 3 : 15 } = run.plan;
  const rows = [
    { name: TARGET.rival, limit: Infinity, run: pairwiseX25519 },
    ...Object.entries(await loadEntrants()).map(([name, entrant]) => ({
      name,
      limit: name.includes('thesis') ? THESIS_LIMIT : Infinity,
      run: (size: number) => runGroup(entrant, size),
    })),
  ].map((row) => ({ ...row, samples: new Map(SIZES.map((size) => [size, new Array<number>()])) }));
  for (const size of SIZES) {
    for (let turn = 0; turn < runs; turn++) {
      for (const row of rows.filter(({ limit }) => size <= limit)) {
        row.samples
          .get(size)
          ?.push((await untilAgreed(() => cpuMicroseconds(() => row.run(size)))) / size);
      }
    }
  }
  const time = (name: string, size: number): number =>
    Math.round(quantile(rows.find((row) => row.name === name)?.samples.get(size) ?? [], 0.25));
  const body = rows.map(({ name }) => [name, ...SIZES.map((size) => time(name, size))]);
  run.table({
    title: 'Groups: microseconds for the average member',
    rows: [['members', ...SIZES], ...body],
  });
  const speed = time(TARGET.rival, TARGET.size) / time(TARGET.ours, TARGET.size);
  run.target(
    `${TARGET.ours}, at ${TARGET.size}: speed over ${TARGET.rival}`,
    speed,
    'more than',
    1,
  );
}

/** One member's payload bytes. Its largest inbox is most of the memory that grows with the group. */
async function meter({ suite, keys }: Entrant, size: number): Promise<number[]> {
  const totals = { rounds: 0, sent: 0, received: 0, 'largest inbox': 0 };
  const metered: SuiteParts['run'] = async function* (setup) {
    const rounds = suite.run(setup);
    for (let step = await rounds.next(); ;) {
      if (step.done) return step.value;
      const inbox = yield step.value;
      const received = payloadBytes(inbox.broadcasts, inbox.directs);
      totals.rounds++;
      totals.sent += payloadBytes(step.value.broadcast, step.value.directs);
      totals.received += received;
      totals['largest inbox'] = Math.max(totals['largest inbox'], received);
      step = await rounds.next(inbox);
    }
  };
  const run: SuiteParts['run'] = (setup) =>
    setup.position === 0 ? metered(setup) : suite.run(setup);
  await runGroup({ suite: { ...suite, run }, keys }, size);
  return Object.values(totals);
}

export async function measureTraffic(run: Run): Promise<void> {
  const rows: (string | number)[][] = [
    ['', 'members', 'rounds', 'sent', 'received', 'largest inbox'],
  ];
  for (const [name, entrant] of Object.entries(await loadEntrants())) {
    for (const members of [3, 10, 20]) {
      rows.push([name, members, ...(await untilAgreed(() => meter(entrant, members)))]);
    }
  }
  run.table({ title: 'Traffic', rows });
}
