// The rate of churn at which a large room stops reaching epochs.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createInvite } from '../../../src/index.js';
import { joinAll, settle, type Stage, WORKERS } from '../stage.js';
import type { Run } from '../../harness/run.js';

/** Replacements a second. Each is one leave and one join. */
const RATES = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128];
/** A room has stopped settling when a member waits this share of a spell for a key. */
const STOPPED_SHARE = 0.5;

/** Times spread at random over a spell, as independent members would pick. The same in every run. */
function arrivalTimes(rate: number, spellMs: number): number[] {
  const uniform = (i: number): number =>
    createHash('sha256').update(`${rate} ${i}`).digest().readUInt32BE() / 2 ** 32;
  const length = Math.round((rate * spellMs) / 1000);
  return Array.from({ length }, (_, i) => spellMs * uniform(i)).sort((a, b) => a - b);
}

async function measureRoom(stage: Stage, size: number, spellMs: number): Promise<number[][]> {
  const relay = stage.start('relay');
  const workers = stage.startWorkers('members');
  const url = await relay.call('start');
  const invite = await createInvite();
  await joinAll(workers, url, Array<string>(size).fill(invite));
  const countAttempts = (): Promise<[number, number]> =>
    Promise.all([
      relay.call('metric', 'attempts_total'),
      relay.call('metric', 'attempts_total{outcome="epoch"}'),
    ]);

  const rows: number[][] = [];
  for (const rate of RATES) {
    await settle(workers, size);
    const before = await countAttempts();
    await workers[0].call('beginSpell');
    const replacements = arrivalTimes(rate, spellMs).map(async (time, i) => {
      await sleep(time);
      await workers[i % WORKERS]?.call('replaceOne', url, invite);
    });
    await Promise.all([sleep(spellMs), ...replacements]);
    const [spell, after] = await Promise.all([workers[0].call('endSpell'), countAttempts()]);
    const [attempts, epochs] = [after[0] - before[0], after[1] - before[1]];
    rows.push([size, rate, attempts, epochs, 100 * spell.secureShare, spell.longestWaitMs]);
    if (spell.longestWaitMs >= STOPPED_SHARE * spellMs) break;
  }
  // It must recover once the churn ends.
  await settle(workers, size);
  return rows;
}

export async function measureSettling(stage: Stage, run: Run): Promise<void> {
  const { quick, sizes = quick ? [100] : [100, 500] } = run.plan;
  const rows: (string | number)[][] = [
    ['members', 'replaced/s', 'attempts', 'epochs', '% secure', 'longest wait, ms'],
  ];
  for (const size of sizes) {
    rows.push(...(await measureRoom(stage, size, quick ? 4000 : 20_000)));
    await stage.clear();
  }
  run.table({ title: 'Settling', rows });
}
