// One change in the largest rooms: on sockets up to the wire's limit, and in simulation beyond it.
import { setTimeout as sleep } from 'node:timers/promises';
import { createInvite } from '../../../src/index.js';
import { quantile } from '../../harness/measure.js';
import type { Run } from '../../harness/run.js';
import { joinAll, joinStandIns, settle, type Stage } from '../stage.js';

const REAL = 8;
/** Longer than the relay's spacing of epochs. */
const REST_MS = 500;

/** From one seat's `leave` until the last of the others has its part of the next epoch. */
export async function measureReach(stage: Stage, run: Run): Promise<void> {
  const { quick, sizes = [quick ? 256 : 4096] } = run.plan;
  const rows: (string | number)[][] = [['seats', 'median', 'worst', 'relay CPU']];
  for (const size of sizes) {
    const relay = stage.start('relay');
    const [members, standIns] = [stage.startWorkers('members'), stage.startWorkers('stand-ins')];
    const place = { url: await relay.call('start'), invite: await createInvite() };
    await joinAll(members, Array<typeof place>(REAL).fill(place));
    await joinStandIns(standIns, place, size - REAL);
    const [times, cpu] = [new Array<number>(), new Array<number>()];
    while (times.length < 9) {
      await settle(members, size);
      await sleep(REST_MS);
      const all = [...members, ...standIns] as {
        call(name: 'arm' | 'finishedAt'): Promise<unknown>;
      }[];
      await Promise.all(all.map((it) => it.call('arm')));
      const cpuBefore = await relay.call('cpuMs');
      const startedAt = await standIns[0].call('triggerDeparture');
      const finishes = await Promise.all(all.map((it) => it.call('finishedAt')));
      times.push(Math.max(...finishes.map(Number)) - startedAt);
      cpu.push((await relay.call('cpuMs')) - cpuBefore);
      await standIns[0].call('join', place, 1);
    }
    rows.push([size, quantile(times, 0.5), quantile(times, 1), quantile(cpu, 0.5)]);
    if (size === 4096)
      run.target(
        'A departure reaches 4,096 seats, at worst',
        quantile(times, 1),
        'at most',
        1000,
        ' ms',
      );
    await stage.clear();
  }
  run.table({ title: 'Reach of a departure, in milliseconds', rows });
}

export async function measureSimulation(stage: Stage, run: Run): Promise<void> {
  const { quick, sizes = [quick ? 256 : 10_000] } = run.plan;
  for (const size of sizes) {
    // The first two warm the engine up.
    const laps = (await stage.start('simulation').call('laps', size, 5)).slice(2);
    const rows = Object.keys(laps[0] ?? {}).map((name) => [
      name,
      ...(['milliseconds', 'sent', 'received'] as const).map((field) =>
        quantile(
          laps.map((lap) => lap[name]?.[field] ?? NaN),
          0.5,
        ),
      ),
    ]);
    run.table({
      title: `Simulation of ${size} seats`,
      rows: [['', 'CPU, ms', 'bytes sent', 'received'], ...rows],
    });
    await stage.clear();
  }
}
