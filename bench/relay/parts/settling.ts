// How much of the time a room has a key while members are replaced at random, its keeper among them.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createInvite } from '../../../src/index.js';
import { quantile, sum } from '../../harness/measure.js';
import type { Run } from '../../harness/run.js';
import type { Spell } from '../processes/members.js';
import { joinAll, joinStandIns, settle, type Stage, WORKERS } from '../stage.js';

interface Scenario {
  readonly size: number;
  /** Stand-ins take the other seats. */
  readonly real: number;
  readonly roundTripMs: number;
  /** Replacements a second. Each is one leave and one join. */
  readonly rates: readonly number[];
  /** The rate at which the room is held to its targets. */
  readonly judgedAt?: number;
}

const SCENARIOS: readonly Scenario[] = [
  { size: 100, real: 100, roundTripMs: 0, rates: [8, 32], judgedAt: 8 },
  { size: 1000, real: 50, roundTripMs: 100, rates: [50], judgedAt: 50 },
];
/** The library's default, so that seat keys are renewed as they would be. */
const maxEpochAgeMs = 600_000;

/** From 0 to 1, and the same in every run. */
const lot = (name: string): number =>
  createHash('sha256').update(name).digest().readUInt32BE() / 2 ** 32;

async function measureRoom(stage: Stage, run: Run, scenario: Scenario): Promise<number[][]> {
  const { size, real, roundTripMs, rates, judgedAt } = scenario;
  const spellMs = run.plan.quick ? 4000 : 20_000;
  const [relay, standIns] = [stage.start('relay'), stage.start('stand-ins')];
  const workers = stage.startWorkers('members');
  const place = {
    url: await relay.call('start'),
    invite: await createInvite(),
    roundTripMs,
    maxEpochAgeMs,
  };
  await joinAll(workers, Array<typeof place>(real).fill(place));
  await joinStandIns([standIns], place, size - real);

  async function replace(name: string): Promise<void> {
    await sleep(spellMs * lot(`when ${name}`));
    const worker = workers[Math.floor(WORKERS * lot(`where ${name}`))] ?? workers[0];
    const who = lot(`who ${name}`);
    await (lot(`kind ${name}`) < real / size
      ? Promise.all([worker.call('leaveOne', who), worker.call('join', [place])])
      : Promise.all([standIns.call('leaveOne', who), standIns.call('join', place, 1)]));
  }
  const epochs = (): Promise<number> => relay.call('metric', 'attempts_total{outcome="epoch"}');
  const takeSpells = (): Promise<Spell[]> => Promise.all(workers.map((it) => it.call('takeSpell')));

  const rows: number[][] = [];
  for (const rate of rates) {
    await settle(workers, size);
    run.progress(`settling: ${rate} a second in a room of ${size}`, 0);
    const [before] = await Promise.all([epochs(), takeSpells(), standIns.call('takeJoinTimes')]);
    const replaced = Promise.all(
      Array.from({ length: (rate * spellMs) / 1000 }, (_, i) => replace(`${rate} ${i}`)),
    );
    await Promise.race([sleep(spellMs), replaced.then(() => sleep(spellMs))]);
    const [spells, after] = await Promise.all([takeSpells(), epochs()]);
    // Joins that outlast the spell count too, and the room must recover.
    await replaced;
    await settle(workers, size);
    const joins = [...spells, ...(await takeSpells())].flatMap(({ joinTimes }) => joinTimes);
    const slowest = [joins, await standIns.call('takeJoinTimes')].map((times) =>
      quantile(times, 0.95),
    );
    const secure =
      (100 * sum(spells.map((it) => it.secureMs))) / sum(spells.map((it) => it.seatedMs));
    const longestWait = Math.max(...spells.map((it) => it.longestWaitMs));
    rows.push([
      size,
      real,
      roundTripMs,
      rate,
      after - before,
      secure,
      longestWait,
      joins.length,
      ...slowest,
    ]);
    if (rate !== judgedAt) continue;
    const name = `Room of ${size}, ${rate} replaced a second`;
    run.target(`${name}: time secure`, secure, 'at least', 95, '%');
    if (real < size)
      run.target(`${name}: 95% of joins`, Math.max(...slowest), 'at most', 2000, ' ms');
  }
  return rows;
}

export async function measureSettling(stage: Stage, run: Run): Promise<void> {
  // Any other size replaces a twentieth of its seats each second, as the largest does.
  const scenarios = run.plan.sizes?.map(
    (size) =>
      SCENARIOS.find((it) => it.size === size) ?? {
        size,
        real: Math.min(size, 35),
        roundTripMs: 100,
        rates: [size / 20],
      },
  );
  const heading = [
    'seats',
    'real',
    'round trip',
    'replaced/s',
    'epochs',
    '% secure',
    'longest wait',
  ];
  const rows: (string | number)[][] = [
    [...heading, 'real joins', '95% within', "95% of stand-ins'"],
  ];
  for (const scenario of scenarios ?? SCENARIOS) {
    rows.push(...(await measureRoom(stage, run, scenario)));
    await stage.clear();
  }
  run.table({ title: 'Settling, with times in milliseconds', rows });
}
