// CONCLAVE_SCHEDULES sets how many schedules run, and CONCLAVE_FIRST_SEED where they start.
import { expect, test } from 'vitest';
import { createSchedule } from './kinds.js';

const SCHEDULES = Number(process.env.CONCLAVE_SCHEDULES ?? 400);
const FIRST_SEED = Number(process.env.CONCLAVE_FIRST_SEED ?? 0);
const BATCH = 200;

const batches = Array.from({ length: Math.ceil(SCHEDULES / BATCH) }, (_, i) => [
  FIRST_SEED + i * BATCH,
  FIRST_SEED + Math.min(SCHEDULES, (i + 1) * BATCH) - 1,
]);

// Rare schedules that have each shown a fault.
test.each([2018, 2237, 2825, 3620, 5148, 6318, 6466, 6779, 20133])(
  'schedule %i keeps every promise',
  async (seed) => {
    expect((await (await createSchedule(seed)).run()).epochs).toBeGreaterThan(0);
  },
);

test.each(batches)(
  'schedules %i to %i keep every promise',
  async (first, last) => {
    const totals = {};
    for (let seed = first; seed <= last; seed++) {
      const coverage = await (await createSchedule(seed)).run().catch((cause) => {
        throw new Error(`Schedule ${seed} failed: ${cause.message}`, { cause });
      });
      for (const [name, count] of Object.entries(coverage))
        totals[name] = (totals[name] ?? 0) + count;
    }
    // A batch in which nothing went wrong would show nothing.
    const unexercised = Object.keys(totals).filter((name) => totals[name] === 0);
    if (last - first + 1 === BATCH) expect(unexercised).toEqual([]);
  },
  900_000,
);
