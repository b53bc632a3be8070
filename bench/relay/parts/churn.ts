// Whether the relay's memory stays flat while members and rooms come and go.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Memory } from '../processes/usage.js';
import { type Stage, WORKERS } from '../stage.js';
import { sum } from '../../harness/measure.js';
import type { Run } from '../../harness/run.js';

const ROOMS = 40;
const ROOM_SIZE = 6;
const SAMPLES = 30;

export async function measureChurn(stage: Stage, run: Run): Promise<void> {
  const { quick, runs: minutes = 10 } = run.plan;
  const durationMs = quick ? 15_000 : 60_000 * minutes;
  const relay = stage.start('relay');
  const workers = stage.startWorkers('churners');
  const url = await relay.call('start');
  await Promise.all(workers.map((worker) => worker.call('start', url, ROOMS / WORKERS, ROOM_SIZE)));

  const samples: (Memory & { seconds: number; joins: number })[] = [];
  const startedAt = Date.now();
  for (let i = 1; i <= SAMPLES; i++) {
    await sleep(Math.max(0, startedAt + (i * durationMs) / SAMPLES - Date.now()));
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    const joins = sum(await Promise.all(workers.map((worker) => worker.call('joins'))));
    const memory = await relay.call('memory');
    samples.push({ seconds, joins, ...memory });
    run.progress('churn', i / SAMPLES);
  }
  const rows = samples.map((it) => [it.seconds, it.joins, it.rssBytes / 1e6, it.liveBytes / 1e6]);
  run.table({ title: 'Churn', rows: [['seconds', 'joins', 'resident MB', 'live MB'], ...rows] });
  for (const [what, field] of [
    ['live', 'liveBytes'],
    ['resident', 'rssBytes'],
  ] as const) {
    // The last fifth against the second, as the first is spent warming up.
    const fifth = (index: number): number =>
      sum(samples.slice((index * SAMPLES) / 5, ((index + 1) * SAMPLES) / 5).map((it) => it[field]));
    run.target(
      `Churn: growth of ${what} memory`,
      quick ? NaN : 100 * (fifth(4) / fifth(1) - 1),
      'at most',
      5,
      '%',
    );
  }
}
